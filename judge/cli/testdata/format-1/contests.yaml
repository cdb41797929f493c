title: Stored in format 1
sandbox: none
contests:
  sokoslide:
    public: []
    hidden: three.txt
    timing: {budget: 100ms}
  hashi:
    public: []
    hidden: pair.xy
  hamster:
    deadline: 2020-03-03T23:59:59+01:00
    public: cellar.maze
    hidden: {generate: {count: 1, width: 4, height: 4, floors: 1}}
