ready: true
