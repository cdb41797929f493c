BEGIN TRANSACTION;
CREATE TABLE accounts (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, organizer INTEGER NOT NULL,
	team INTEGER NOT NULL REFERENCES teams,
	full_name TEXT NOT NULL, mail TEXT NOT NULL, person TEXT NOT NULL, login TEXT NOT NULL,
	token_hash BLOB UNIQUE, link_hash BLOB UNIQUE, password_hash TEXT, oidc_subject TEXT UNIQUE, link_expires INTEGER NOT NULL DEFAULT 0);
INSERT INTO "accounts" VALUES(1,'organizer','organizer',1,1,'','','','',X'79A4977A16227B69C54B2A61D2E2B95B853711BD68C4CCE8D536AB0E1D593794',X'9A1E4688F2D594FC404EAD37CC7244398E7EA52E72F3FFF0868C10BF370B02DE',NULL,NULL,1798773587621);
INSERT INTO "accounts" VALUES(2,'adder','adder',0,2,'','','','',X'D3EAF8CC283CC7F53D90F17A01DB57EAD97C45C9C1D197BB69A72D9BF64BEACA',X'1E371C47AC58CF0DA320713DD721922869A75153609E7AE3FB9CE6660F02ED3B',NULL,NULL,1814239181248);
INSERT INTO "accounts" VALUES(3,'partner','partner',0,2,'','','','',X'D0AF602B71D98E1D71D4E082910B62BB031AB2405545246E19F2C0A229F34A6B',X'95FEDC7F272C3ADB4D6E56BF15E1FF2826087000C2CBAAFFE5BF763A56B11C1C',NULL,NULL,1814239187682);
CREATE TABLE audit (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL);
INSERT INTO "audit" VALUES(1,1798687181250,'root (command line)','Added the account adder');
INSERT INTO "audit" VALUES(2,1798687187698,'root (command line)','Added the account partner');
INSERT INTO "audit" VALUES(3,1798687187763,'organizer','Closed the round');
INSERT INTO "audit" VALUES(4,1798687188886,'organizer','Started the final judging');
INSERT INTO "audit" VALUES(5,1798687189993,'organizer','Thawed all boards');
INSERT INTO "audit" VALUES(6,1798687191102,'organizer','Published the results');
CREATE TABLE judgements (
	id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, upload TEXT NOT NULL,
	started INTEGER NOT NULL, ended INTEGER NOT NULL, result TEXT NOT NULL);
INSERT INTO "judgements" VALUES(1,'round-1','84fa6293933e',1798687182287,1798687182367,'{"evaluation":{"format":0,"basis":"05eafaa383bd2ac3","entry":{"name":"adder","source":"d670b0640f75974e43db506aebb0798ea739c112db4c4a22ba23dbe1b189e524","submission":{"id":"75c507115578","entry":"adder","at":"2026-12-31T03:19:42.27252586Z","imported":"2026-12-31T03:19:42.272749489Z","hash":"d670b0640f75974e43db506aebb0798ea739c112db4c4a22ba23dbe1b189e524","file":"sum.sh","authors":["adder"],"people":[""]},"used":["sum.sh"],"traces":{"":[{"attached":{"offset":105,"length":30,"transcript":2}},{"message":"line 1: it has \"3\" where \"0\" must come","attached":{"offset":0,"length":104,"transcript":2,"feedback":74}}]}},"result":{"standing":{"entry":"adder","authors":["adder"],"status":"ranked","score":0,"seconds":0,"kind":"program","language":"sh","runs":null},"attempts":[{"runs":[{"level":"sample/1","hidden":false,"verdict":"ok","score":1,"seconds":0.00204,"wall_seconds":0.00204,"cpu_seconds":0.000689,"memory_bytes":262144},{"level":"secret/zero","hidden":true,"verdict":"wrong-answer","score":0,"seconds":0.001795,"wall_seconds":0.001795,"cpu_seconds":0.000627,"memory_bytes":253952}]}]},"job":{"name":"adder","build":{"source":"d670b0640f75974e43db506aebb0798ea739c112db4c4a22ba23dbe1b189e524","settings":{},"policy":{"defined":{"sh":{"extensions":[".sh"],"run":"sh {main}"}}},"stack":1073741824,"memory":2147483648},"keys":null},"program":"1207a8256cc4b5a2073026e1e9ad42f8","hosts":[{"sandbox":"full"}],"toolchains":["sh"]}}');
INSERT INTO "judgements" VALUES(2,'round-1','2eb174acaf57',1798687182783,1798687182810,'{"evaluation":{"format":0,"basis":"05eafaa383bd2ac3","entry":{"name":"adder","source":"0771850b544bc9767ff59f3262465c251c5167b016d3c74a800a87926c19deb3","submission":{"id":"1bc9713b4e05","entry":"adder","at":"2026-12-31T03:19:42.779722977Z","imported":"2026-12-31T03:19:42.779818987Z","hash":"0771850b544bc9767ff59f3262465c251c5167b016d3c74a800a87926c19deb3","file":"sum.sh","authors":["adder"],"people":[""]},"used":["sum.sh"],"traces":{"":[{"attached":{"offset":136,"length":30,"transcript":2}},{"attached":{"offset":167,"length":30,"transcript":2}}]}},"result":{"standing":{"entry":"adder","authors":["adder"],"status":"ranked","score":0,"seconds":0,"kind":"program","language":"sh","runs":null},"attempts":[{"runs":[{"level":"sample/1","hidden":false,"verdict":"ok","score":1,"seconds":0.001438,"wall_seconds":0.001438,"cpu_seconds":0.00064,"memory_bytes":262144},{"level":"secret/zero","hidden":true,"verdict":"ok","score":1,"seconds":0.00138,"wall_seconds":0.00138,"cpu_seconds":0.000629,"memory_bytes":262144}]}]},"job":{"name":"adder","build":{"source":"0771850b544bc9767ff59f3262465c251c5167b016d3c74a800a87926c19deb3","settings":{},"policy":{"defined":{"sh":{"extensions":[".sh"],"run":"sh {main}"}}},"stack":1073741824,"memory":2147483648},"keys":null},"program":"7983cbd9b98d6e6658538134e66a869d","hosts":[{"sandbox":"full"}],"toolchains":["sh"]}}');
INSERT INTO "judgements" VALUES(3,'round-1','4dff26d0ac6a',1798687183181,1798687183202,'{"evaluation":{"format":0,"basis":"05eafaa383bd2ac3","entry":{"name":"adder","source":"43f445f2c6e5d0dae714e79f4134e16aea73e840e11262a01a0fa4e56cab83ec","submission":{"id":"ee37b9e750b2","entry":"adder","at":"2026-12-31T03:19:43.177873688Z","imported":"2026-12-31T03:19:43.177980197Z","hash":"43f445f2c6e5d0dae714e79f4134e16aea73e840e11262a01a0fa4e56cab83ec","file":"sum.sh","authors":["adder"],"people":[""]},"used":["sum.sh"],"traces":{"":[{"message":"it ended with exit status 1","attached":{"offset":285,"length":86,"transcript":0,"feedback":58}},{"message":"it ended with exit status 1","attached":{"offset":198,"length":86,"transcript":0,"feedback":58}}]}},"result":{"standing":{"entry":"adder","authors":["adder"],"status":"ranked","score":0,"seconds":0,"kind":"program","language":"sh","runs":null},"attempts":[{"runs":[{"level":"sample/1","hidden":false,"verdict":"crash","score":0,"seconds":0.005074,"wall_seconds":0.005074,"cpu_seconds":0.000827,"memory_bytes":258048},{"level":"secret/zero","hidden":true,"verdict":"crash","score":0,"seconds":0.002101,"wall_seconds":0.002101,"cpu_seconds":0.000682,"memory_bytes":258048}]}]},"job":{"name":"adder","build":{"source":"43f445f2c6e5d0dae714e79f4134e16aea73e840e11262a01a0fa4e56cab83ec","settings":{},"policy":{"defined":{"sh":{"extensions":[".sh"],"run":"sh {main}"}}},"stack":1073741824,"memory":2147483648},"keys":null},"program":"1838866ec7534a32f1798a08dce347fc","hosts":[{"sandbox":"full"}],"toolchains":["sh"]}}');
CREATE TABLE messages (
	id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, contest TEXT NOT NULL,
	team INTEGER REFERENCES teams, question TEXT NOT NULL, asked INTEGER NOT NULL,
	answer TEXT NOT NULL, answered INTEGER NOT NULL, public INTEGER NOT NULL);
CREATE TABLE sessions (
	hash BLOB PRIMARY KEY, account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE, expires INTEGER NOT NULL);
INSERT INTO "sessions" VALUES(X'A09CE1C2C520AC15FB259794C747B62FAEB659D7A32CE6A839BA93537A58B3D4',1,1801279187627);
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('url','"http://127.0.0.1:33661"');
INSERT INTO "settings" VALUES('stage round-1','{"opened":"2026-12-31T03:19:40.810995252Z","judged":"2026-12-31T03:19:48.922880427Z","thawed":"2026-12-31T03:19:49.985198636Z","published":"2026-12-31T03:19:51.17791669Z","entries":"45d1194541de8a64534a38f640b6f9304a2a9a0cfad3a0f94fd90dadf06dc0e2"}');
CREATE TABLE teams (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, invitation_hash BLOB UNIQUE);
INSERT INTO "teams" VALUES(1,'organizer','organizer',NULL);
INSERT INTO "teams" VALUES(2,'adder','adder',NULL);
CREATE TABLE trials (
	id TEXT PRIMARY KEY, round TEXT NOT NULL, contest TEXT NOT NULL, team INTEGER NOT NULL REFERENCES teams,
	at INTEGER NOT NULL, tree TEXT NOT NULL, file TEXT NOT NULL);
CREATE INDEX accounts_by_team ON accounts (team);
CREATE INDEX sessions_by_account ON sessions (account);
CREATE INDEX judgements_by_upload ON judgements (round, upload);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('teams',2);
INSERT INTO "sqlite_sequence" VALUES('accounts',3);
INSERT INTO "sqlite_sequence" VALUES('judgements',3);
COMMIT;
PRAGMA user_version = 2;
