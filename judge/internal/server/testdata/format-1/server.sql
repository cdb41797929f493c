PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES('url','"http://127.0.0.1:18082"');
INSERT INTO settings VALUES('stage round-1','{"opened":"2026-12-29T17:09:30.524684192Z"}');
CREATE TABLE teams (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, invitation_hash BLOB UNIQUE);
INSERT INTO teams VALUES(1,'organizer','organizer',NULL);
INSERT INTO teams VALUES(2,'adder','adder',NULL);
INSERT INTO teams VALUES(3,'copier','copier',NULL);
CREATE TABLE accounts (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, organizer INTEGER NOT NULL,
	team INTEGER NOT NULL REFERENCES teams,
	full_name TEXT NOT NULL, mail TEXT NOT NULL, person TEXT NOT NULL, login TEXT NOT NULL,
	token_hash BLOB UNIQUE, link_hash BLOB UNIQUE, password_hash TEXT, oidc_subject TEXT UNIQUE);
INSERT INTO accounts VALUES(1,'organizer','organizer',1,1,'','','','',X'1e665ffc7236a171b217db23d67296f39bd4df965a9dc42eef774fef78fa07e0',X'fbf73683d19c224e18cd84eb49284b5f6775fdf7e4550af41b7db0368e8a8cca',NULL,NULL);
INSERT INTO accounts VALUES(2,'adder','adder',0,2,'','','','',X'23446507120f45af04f3bd5ceeca85abd2c4f4697b270fa6464d9bdde0882028',NULL,'argon2id-1$FG73G5N6CRPUKMRMPJHW6ND643$06a2d744e49142eba05105748cbfa8e4e0e65035b4222649ffacd4b5c83b3458',NULL);
INSERT INTO accounts VALUES(3,'copier','copier',0,3,'','','','',X'a71dd17854eba82d99e6be7aa50421909260afadd77a360a18b79d3963b98fa5',X'09c73e7f839f8a29649adac731ceef1567efcb4660b76c1f3a48b32a5656d4bc',NULL,NULL);
CREATE TABLE sessions (
	hash BLOB PRIMARY KEY, account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE, expires INTEGER NOT NULL);
INSERT INTO sessions VALUES(X'72c5316704be4a8dd59c9b1b749299977809b9a2f4016daf13672d76122e4d14',1,1801156173393);
INSERT INTO sessions VALUES(X'1d69b9e4d610f72a6a89d4d66976b9d908de1888dd43a04f78c789c3f8fe33a5',2,1801156173619);
CREATE TABLE messages (
	id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, contest TEXT NOT NULL,
	team INTEGER REFERENCES teams, question TEXT NOT NULL, asked INTEGER NOT NULL,
	answer TEXT NOT NULL, answered INTEGER NOT NULL, public INTEGER NOT NULL);
INSERT INTO messages VALUES(1,'round-1','',2,'May they be negative?',1798564174093,'They may not.',1798564174150,0);
CREATE TABLE audit (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL);
INSERT INTO audit VALUES(1,1798564174161,'organizer','Answered question 1 of adder, for that team: They may not.');
INSERT INTO audit VALUES(2,1798564174232,'root (command line)','Added the account copier');
INSERT INTO audit VALUES(3,1798564174294,'organizer','Disqualified copier: copied (all contests)');
INSERT INTO audit VALUES(4,1798564174362,'organizer','Closed the round');
CREATE TABLE trials (
	id TEXT PRIMARY KEY, round TEXT NOT NULL, contest TEXT NOT NULL, team INTEGER NOT NULL REFERENCES teams,
	at INTEGER NOT NULL, tree TEXT NOT NULL, file TEXT NOT NULL);
INSERT INTO trials VALUES('3489abf1d7e6','round-1','sum',2,1798564173967,'165d787cf6f13645f19775cca73d535e0795d851973f2c652bdc16e649e25863','wa.sh');
CREATE TABLE judgements (
	id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, upload TEXT NOT NULL,
	started INTEGER NOT NULL, ended INTEGER NOT NULL, result TEXT NOT NULL);
INSERT INTO judgements VALUES(1,'round-1','6f272720a35e',1798564173820,1798564173876,'{"evaluation":{"format":0,"basis":"366bbd1ac1bae369","entry":{"name":"adder","source":"7cae4f5729ef8f8b519d84efd614c4c915acc0f401a91017320076209bc7ae88","submission":{"id":"07b866b7c1a7","entry":"adder","at":"2026-12-29T17:09:33.780429365Z","imported":"2026-12-29T17:09:33.780700373Z","hash":"7cae4f5729ef8f8b519d84efd614c4c915acc0f401a91017320076209bc7ae88","file":"ok.sh","authors":["adder"],"people":[""]},"used":["ok.sh"],"traces":{"":[{"attached":{"offset":0,"length":30,"transcript":2}}]}},"result":{"standing":{"entry":"adder","authors":["adder"],"status":"ranked","score":0,"seconds":0,"kind":"program","language":"sh","runs":null},"attempts":[{"runs":[{"level":"sample/1","hidden":false,"verdict":"ok","score":1,"seconds":0.007332,"wall_seconds":0.007469,"cpu_seconds":0.001084,"memory_bytes":266240}]}]},"job":{"name":"adder","build":{"source":"7cae4f5729ef8f8b519d84efd614c4c915acc0f401a91017320076209bc7ae88","settings":{},"policy":{"defined":{"sh":{"extensions":[".sh"],"run":"sh {main}"}}},"stack":268435456,"memory":2147483648},"keys":null},"program":"67d3253ae23c6a4ed50f5675a709be51","hosts":[{"sandbox":"full"}],"toolchains":["sh"]}}');
INSERT INTO judgements VALUES(2,'round-1','3489abf1d7e6',1798564174018,1798564174046,'{"evaluation":{"format":0,"basis":"366bbd1ac1bae369","entry":{"name":"adder","source":"165d787cf6f13645f19775cca73d535e0795d851973f2c652bdc16e649e25863","submission":{"id":"3489abf1d7e6","entry":"adder","at":"2026-12-29T17:09:33.967711684Z","imported":"2026-12-29T17:09:33.967966993Z","hash":"165d787cf6f13645f19775cca73d535e0795d851973f2c652bdc16e649e25863","file":"wa.sh"},"used":["wa.sh"],"traces":{"":[{"attached":{"offset":31,"length":30,"transcript":2}}]}},"result":{"standing":{"entry":"adder","status":"ranked","score":0,"seconds":0,"kind":"program","language":"sh","runs":null},"attempts":[{"runs":[{"level":"sample/1","hidden":false,"verdict":"ok","score":1,"seconds":0.008696,"wall_seconds":0.008702,"cpu_seconds":0.001036,"memory_bytes":270336}]}]},"job":{"name":"adder","build":{"source":"165d787cf6f13645f19775cca73d535e0795d851973f2c652bdc16e649e25863","settings":{},"policy":{"defined":{"sh":{"extensions":[".sh"],"run":"sh {main}"}}},"stack":268435456,"memory":2147483648},"keys":null},"program":"a70ae536d2989064b345ee3074e1f0e8","hosts":[{"sandbox":"full"}],"toolchains":["sh"]}}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('teams',3);
INSERT INTO sqlite_sequence VALUES('accounts',3);
INSERT INTO sqlite_sequence VALUES('judgements',2);
INSERT INTO sqlite_sequence VALUES('messages',1);
CREATE INDEX accounts_by_team ON accounts (team);
CREATE INDEX sessions_by_account ON sessions (account);
CREATE INDEX judgements_by_upload ON judgements (round, upload);
COMMIT;
PRAGMA user_version = 1;
