package cluster

import (
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/podium/podium/reference/text"
)

// A Server says where the queue is, and how to be let in. All but URL and User are files.
type Server struct {
	// URL may hold a user and a password, or a token.
	URL                         string
	User, Password, Creds, NKey string
	CA, Cert, Key               string
}

// A SetupError is a mistake in a [Server]. It never quotes a credential.
type SetupError struct{ error }

func (e SetupError) Unwrap() error { return e.error }

// Secrets lists the files that no entry may see.
func (s Server) Secrets() []string {
	return slices.DeleteFunc([]string{s.Password, s.Creds, s.NKey, s.Key}, func(path string) bool { return path == "" })
}

// split parts the URL into an address that may be shown, and its credentials.
// The client library never gets the whole, which its errors would quote.
func (s Server) split() (address string, user *url.Userinfo, err error) {
	u, err := url.Parse(s.URL)
	if err != nil || !slices.Contains([]string{"nats", "tls"}, u.Scheme) || u.Hostname() == "" ||
		strings.Contains(u.Host, ",") || strings.TrimPrefix(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return "", nil, errors.New("the queue's address must be nats://HOST[:PORT] or tls://HOST[:PORT]; " +
			"a password in it must be percent-encoded, and is safer in --queue-password-file")
	}
	return u.Scheme + "://" + u.Host, u.User, nil
}

func (s Server) options(user *url.Userinfo) ([]nats.Option, error) {
	login, err := s.login(user)
	if err != nil {
		return nil, err
	}
	options := []nats.Option{login}
	if s.Creds != "" {
		options = append(options, nats.UserCredentials(s.Creds))
	}
	if s.NKey != "" {
		nkey, err := nats.NkeyOptionFromSeed(s.NKey)
		if err != nil {
			return nil, err
		}
		options = append(options, nkey)
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if (s.Cert == "") != (s.Key == "") {
		return nil, errors.New("--queue-cert and --queue-key go together")
	} else if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	// Applying the options reads their files.
	for _, option := range options {
		if err := option(new(nats.Options)); err != nil {
			return nil, err
		}
	}
	return options, nil
}

// login takes a secret without a user for a token, as NATS does.
func (s Server) login(user *url.Userinfo) (nats.Option, error) {
	name := user.Username()
	secret, given := user.Password()
	if s.Password != "" {
		data, err := os.ReadFile(s.Password)
		if err != nil {
			return nil, err
		}
		secret = strings.TrimRight(text.Decode(data), "\r\n")
	} else if !given {
		name, secret = "", name
	}
	if s.User != "" {
		name = s.User
	}
	if name == "" {
		return nats.Token(secret), nil
	}
	return nats.UserInfo(name, secret), nil
}
