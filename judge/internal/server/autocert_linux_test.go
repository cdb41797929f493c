package server

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/acme"
)

const certifiedName = "judge.example"

// An authority speaks as much ACME as one order takes. It issues a certificate
// only after the server at address has answered a tls-alpn-01 challenge.
type authority struct {
	*httptest.Server
	tb      testing.TB
	address string
	key     *ecdsa.PrivateKey
	root    *x509.Certificate

	mu     sync.Mutex
	proven bool
	chain  []byte
	orders int
}

func newAuthority(s *site) *authority {
	a := &authority{tb: s.TB, address: s.network.Address}
	var err error
	a.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.check(err)
	root := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(100 * day), IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, root, root, &a.key.PublicKey, a.key)
	s.check(err)
	a.root, err = x509.ParseCertificate(der)
	s.check(err)
	a.Server = httptest.NewServer(a)
	s.Cleanup(a.Close)
	return a
}

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	w.Header().Set("Replay-Nonce", rand.Text())
	w.Header().Set("Location", a.URL+"/order")
	var err error
	switch r.URL.Path {
	case "/certificate":
		_, _ = w.Write(a.chain) // the client's error fails the test
		return
	case "/new-order":
		a.orders++
		fallthrough
	case "/account":
		w.WriteHeader(http.StatusCreated)
	case "/challenge":
		err = a.challenge()
	case "/finalize":
		err = a.issue(r)
	}
	status := "pending"
	if a.chain != nil || a.proven && r.URL.Path != "/order" {
		status = "valid"
	} else if a.proven {
		status = "ready"
	}
	// One object has the fields of the directory, the account, the order and the authorization.
	err = errors.Join(err, json.NewEncoder(w).Encode(object{
		"newNonce": a.URL + "/nonce", "newAccount": a.URL + "/account", "newOrder": a.URL + "/new-order",
		"status": status, "authorizations": []string{a.URL + "/authorization"}, "finalize": a.URL + "/finalize", "certificate": a.URL + "/certificate",
		"identifier": object{"type": "dns", "value": certifiedName}, "challenges": []object{{"type": "tls-alpn-01", "url": a.URL + "/challenge", "token": "token"}},
	}))
	if err != nil {
		a.tb.Errorf("the authority fails at %s: %v", r.URL.Path, err)
	}
}

func (a *authority) challenge() error {
	// The answer to a challenge is a certificate that nobody has signed.
	conn, err := tls.Dial("tcp", a.address, &tls.Config{ServerName: certifiedName, NextProtos: []string{acme.ALPNProto}, InsecureSkipVerify: true})
	if err != nil {
		return err
	}
	acmeIdentifier, state := asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 1, 31}, conn.ConnectionState()
	a.proven = state.NegotiatedProtocol == acme.ALPNProto && slices.ContainsFunc(state.PeerCertificates[0].UnhandledCriticalExtensions, acmeIdentifier.Equal)
	_ = conn.Close() // the server may have closed it first
	if !a.proven {
		return errors.New("the server gave no answer to the challenge")
	}
	return nil
}

func (a *authority) issue(r *http.Request) error {
	var signed struct{ Payload string }
	var order struct{ CSR string }
	err := json.NewDecoder(r.Body).Decode(&signed)
	payload, payloadErr := base64.RawURLEncoding.DecodeString(signed.Payload)
	err = errors.Join(err, payloadErr, json.Unmarshal(payload, &order))
	der, derErr := base64.RawURLEncoding.DecodeString(order.CSR)
	request, requestErr := x509.ParseCertificateRequest(der)
	if err := errors.Join(err, derErr, requestErr); err != nil || !a.proven {
		return err
	}
	leaf := &x509.Certificate{SerialNumber: big.NewInt(2), DNSNames: request.DNSNames, NotBefore: time.Now().Add(-time.Minute), NotAfter: time.Now().Add(90 * day)}
	der, err = x509.CreateCertificate(rand.Reader, leaf, a.root, request.PublicKey, a.key)
	a.chain = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	return err
}

func TestAutocertGetsACertificateForItsDomainAloneAndKeepsIt(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	team := s.contestant("adder")
	s.stop()
	// As with port 443 forwarded to this one.
	s.network = Network{Address: s.url[len("http://"):], URL: "https://" + certifiedName, Autocert: certifiedName}
	s.check(s.network.Check())
	ca, roots := newAuthority(s), x509.NewCertPool()
	roots.AddCert(ca.root)
	team.client.Transport = &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, ca.address)
		},
	}
	for range 2 {
		s.network.authority = &acme.Client{DirectoryURL: ca.URL}
		s.start()
		team.post("/signin", "name", "adder", "password", team.Token, "next", "/account").want(http.StatusOK, "--server https://"+certifiedName)
		if conn, err := tls.Dial("tcp", ca.address, &tls.Config{ServerName: "other.example", InsecureSkipVerify: true}); err == nil {
			t.Errorf("another name gets a certificate (%v)", conn.Close())
		}
		s.stop()
	}
	ca.mu.Lock()
	defer ca.mu.Unlock()
	if ca.orders != 1 {
		t.Errorf("two starts made %d orders", ca.orders)
	}
}
