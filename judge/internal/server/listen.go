package server

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/podium/podium/judge/internal/config"
)

// DefaultAddress is reachable from this machine alone.
const DefaultAddress = "127.0.0.1:8080"

// A Network says where the server listens, and what keeps its traffic secret.
type Network struct {
	Address string
	// URL is the address that people type. Without a proxy it follows from the rest.
	URL string
	// CertFile and KeyFile give TLS, and so does Autocert, a domain name to get a certificate for.
	CertFile, KeyFile, Autocert string
	// BehindProxy says that a reverse proxy does TLS, and names the client in X-Forwarded-For.
	BehindProxy bool

	// authority is nil for Let's Encrypt.
	authority *acme.Client
}

func (n Network) encrypts() bool { return n.CertFile != "" || n.Autocert != "" }

// local says that nothing but this machine is meant to reach the server.
func (n Network) local() bool { return !n.encrypts() && !n.BehindProxy }

// Check refuses what would send passwords and entries over a network in the clear.
func (n Network) Check() error {
	bad := func(format string, args ...any) error { return refuse(http.StatusBadRequest, format, args...) }
	host, port, err := net.SplitHostPort(n.Address)
	public, urlErr := url.Parse(n.URL)
	switch {
	case err != nil:
		return bad("--listen takes HOST:PORT, as in %s or :443", DefaultAddress)
	case (n.CertFile == "") != (n.KeyFile == ""):
		return bad("--tls-cert and --tls-key go together; give both")
	case n.CertFile != "" && n.Autocert != "":
		return bad("--autocert cannot be combined with --tls-cert or --tls-key; give one or the other")
	case n.Autocert != "" && (strings.ContainsAny(n.Autocert, ":/*, ") || !strings.Contains(n.Autocert, ".")):
		return bad("--autocert takes one domain name, as in judge.example.org")
	case n.Autocert != "" && n.URL == "" && (port != "443" || isLoopback(host)):
		return bad("Let's Encrypt connects to port 443 of %s; use --listen :443, or forward that port to %s and add --url https://%[1]s", n.Autocert, n.Address)
	case n.local() && !isLoopback(host):
		return bad("on %s other machines reach the server, so it needs TLS; add --tls-cert FILE --tls-key FILE, or --autocert DOMAIN, or --behind-proxy --url https://HOST if a reverse proxy does TLS", n.Address)
	case n.BehindProxy && n.URL == "":
		return bad("--behind-proxy needs the address that people use, as in --url https://judge.example.org")
	case n.URL == "":
		return nil
	case urlErr != nil || public.Host == "" || strings.TrimSuffix(n.URL, "/") != public.Scheme+"://"+public.Host:
		return bad("--url takes a host without a path, as in https://judge.example.org")
	case public.Scheme != "https" && (public.Scheme != "http" || !isLoopback(public.Hostname())):
		return bad("--url must start with https://, since people send secrets to it")
	case n.local() && !isLoopback(public.Hostname()):
		return bad("--url names another machine; add --behind-proxy if a reverse proxy serves it")
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// listen returns the listener, its TLS settings if it has any, and the URL without a final slash.
func (n Network) listen(event *config.Event) (net.Listener, *tls.Config, string, error) {
	var settings *tls.Config
	host, _, _ := net.SplitHostPort(n.Address) // Check has read it
	switch {
	case n.Autocert != "":
		host = n.Autocert
		settings = (&autocert.Manager{
			Client: n.authority, Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(n.Autocert), Cache: autocert.DirCache(event.Private("server", "certificates")),
		}).TLSConfig()
	case n.CertFile != "":
		first, err := tls.LoadX509KeyPair(n.CertFile, n.KeyFile)
		if err != nil {
			return nil, nil, "", refuse(http.StatusBadRequest, "cannot use the certificate %s with the key %s: %v", n.CertFile, n.KeyFile, err)
		}
		if names := first.Leaf.DNSNames; len(names) > 0 && first.Leaf.VerifyHostname(host) != nil {
			host = names[0]
		}
		settings = &tls.Config{GetCertificate: n.renewing(&first)}
	}
	listener, err := net.Listen("tcp", n.Address)
	if err != nil {
		return nil, nil, "", refuse(http.StatusBadRequest, "%v; choose another address with --listen", err)
	}
	if n.URL != "" {
		return listener, settings, strings.TrimSuffix(n.URL, "/"), nil
	}
	at := net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	if settings == nil {
		return listener, nil, "http://" + at, nil
	}
	return listener, settings, "https://" + strings.TrimSuffix(at, ":443"), nil
}

// renewing reads the certificate again once a minute, so that a renewal needs no restart.
func (n Network) renewing(current *tls.Certificate) func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	var mu sync.Mutex
	read := time.Now()
	return func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(read) > time.Minute {
			read = time.Now()
			if next, err := tls.LoadX509KeyPair(n.CertFile, n.KeyFile); err == nil {
				current = &next
			}
		}
		return current, nil
	}
}

// clientAddress is what limits count by. An IPv6 host has a whole /64 to itself.
func (n Network) clientAddress(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	if forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ","); n.BehindProxy && forwarded != "" {
		// The proxy adds the last one; the client may have made up the rest.
		host = strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:])
	}
	if address, err := netip.ParseAddr(host); err == nil && address.Unmap().Is6() {
		return fmt.Sprint(netip.PrefixFrom(address.WithZone(""), 64).Masked())
	}
	return host
}
