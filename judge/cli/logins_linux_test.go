package cli

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"

	"github.com/podium/podium/judge/internal/cluster/natstest"
	"github.com/podium/podium/judge/results"
)

// A login is a way to be let in: a server's config, and the files and flags of its clients.
type login struct {
	config string
	files  map[string]string
	// always lead to the server, and proof opens it. Their values are names of files.
	always, proof []string
	// secret is a part of the proof that must show nowhere.
	secret string
}

func TestEveryLoginOpensTheQueueAndShowsNowhere(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*testing.T) login{
		"token": tokenLogin, "nkey": nkeyLogin, "creds": credsLogin, "certificate": certificateLogin,
	} {
		t.Run(name, func(t *testing.T) {
			home, l := t.TempDir(), prepare(t)
			l.files["nats.conf"] = "jetstream { store_dir: queue }\n" + l.config
			writeFiles(t, home, l.files)
			server := natstest.StartIn(t, home, "-c", "nats.conf")
			with := func(pairs ...string) lab {
				flags := []string{"--queue", server.URL()}
				for i := 0; i < len(pairs); i += 2 {
					flags = append(flags, pairs[i], filepath.Join(home, pairs[i+1]))
				}
				return lab{server, t, flags}
			}

			stranger := with(l.always...).worker("stranger")
			if stranger.status() != exitBadInput || !strings.Contains(stranger.said(), l.proof[0]) {
				t.Errorf("a worker without proof should be told of %s; got %v: %s", l.proof[0], stranger.ProcessState, stranger.said())
			}

			dir, members := patientEvent(t, 1, 1, ""), with(append(l.always, l.proof...)...)
			worker, organizer := members.worker("trusted"), members.organizer(dir)
			if run := runsOf(organizer.judged(exitDone))["hamster walk-0 m0"]; run.Verdict != results.OK {
				t.Errorf("the run is %+v", run)
			}
			if said := organizer.said() + worker.said(); strings.Contains(said, l.secret) || natstest.Holds(dir, l.secret) || natstest.Holds(worker.cache, l.secret) {
				t.Errorf("the secret got out:\n%s", said)
			}
		})
	}
}

func tokenLogin(*testing.T) login {
	token := "t" + rand.Text()
	return login{
		config: fmt.Sprintf("authorization { token: %q, timeout: 60 }", token),
		files:  map[string]string{"token": token + "\n"},
		proof:  []string{"--queue-password-file", "token"}, secret: token,
	}
}

func nkeyLogin(t *testing.T) login {
	user := newIdentity(t, nkeys.PrefixByteUser)
	return login{
		config: fmt.Sprintf("authorization { users: [{nkey: %s}], timeout: 60 }", user.public),
		files:  map[string]string{"user.nk": user.seed + "\n"},
		proof:  []string{"--queue-nkey", "user.nk"}, secret: user.seed,
	}
}

func credsLogin(t *testing.T) login {
	operator, user := newIdentity(t, nkeys.PrefixByteOperator), newIdentity(t, nkeys.PrefixByteUser)
	system, account := newIdentity(t, nkeys.PrefixByteAccount), newIdentity(t, nkeys.PrefixByteAccount)
	withStorage := jwt.NewAccountClaims(account.public)
	withStorage.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: jwt.NoLimit, DiskStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit}
	creds, err := jwt.FormatUserConfig(account.sign(t, jwt.NewUserClaims(user.public)), []byte(user.seed))
	if err != nil {
		t.Fatal(err)
	}
	return login{
		config: fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload { %[2]s: %[3]q, %[4]s: %[5]q }",
			operator.sign(t, jwt.NewOperatorClaims(operator.public)),
			system.public, operator.sign(t, jwt.NewAccountClaims(system.public)),
			account.public, operator.sign(t, withStorage)),
		files: map[string]string{"user.creds": string(creds)},
		proof: []string{"--queue-creds", "user.creds"}, secret: user.seed,
	}
}

func certificateLogin(t *testing.T) login {
	serverCertificate, serverKey := selfSigned(t)
	certificate, key := selfSigned(t)
	return login{
		config: "tls { cert_file: server.pem, key_file: server.key, ca_file: client.pem, verify: true, timeout: 60 }",
		files:  map[string]string{"server.pem": serverCertificate, "server.key": serverKey, "client.pem": certificate, "client.key": key},
		always: []string{"--queue-ca", "server.pem"},
		proof:  []string{"--queue-cert", "client.pem", "--queue-key", "client.key"},
		secret: strings.Split(key, "\n")[1],
	}
}

// An identity is an NKey.
type identity struct {
	pair         nkeys.KeyPair
	public, seed string
}

func newIdentity(t *testing.T, role nkeys.PrefixByte) identity {
	pair, err := nkeys.CreatePair(role)
	if err != nil {
		t.Fatal(err)
	}
	public, err := pair.PublicKey()
	if err != nil {
		t.Fatal(err)
	}
	seed, err := pair.Seed()
	if err != nil {
		t.Fatal(err)
	}
	return identity{pair, public, string(seed)}
}

func (i identity) sign(t *testing.T, claims jwt.Claims) string {
	token, err := claims.Encode(i.pair)
	if err != nil {
		t.Fatal(err)
	}
	return token
}
