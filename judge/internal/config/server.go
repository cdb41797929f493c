package config

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/strictyaml"
)

// Server holds the event's keys that only `podium serve` reads.
type Server struct {
	Signup Signup `yaml:"signup"`
	// Spectators is nil unless the file says who may see the board without signing in.
	Spectators *bool     `yaml:"spectators"`
	MaxUpload  game.Size `yaml:"max-upload"`
	MaxDaily   uint      `yaml:"max-daily-uploads"`
	// OIDC is nil without a provider.
	OIDC *OIDC `yaml:"oidc"`
}

const (
	defaultMaxUpload = 32 << 20
	defaultMaxDaily  = 1000
)

// Public says that the tasks and the board need no account.
func (s Server) Public() bool {
	if s.Spectators != nil {
		return *s.Spectators
	}
	return s.Signup == Open
}

// UploadLimit is the most bytes of one upload, packed or unpacked.
func (s Server) UploadLimit() int64 {
	return min(cmp.Or(int64(s.MaxUpload), defaultMaxUpload), store.MaxTreeSize)
}

// DailyLimit is the most versions that a team may hand in within 24 hours. It may try as many again.
func (s Server) DailyLimit() int { return cmp.Or(int(s.MaxDaily), defaultMaxDaily) }

// Signup says whether people may make their own accounts.
type Signup string

// Open is the value that lets them.
const Open Signup = "open"

// Choices lists the valid values.
func (Signup) Choices() []string { return []string{"closed", string(Open)} }

// OIDC names an OpenID Connect provider, and this server's registration there.
type OIDC struct {
	// Name is what the sign-in button calls it.
	Name       string `yaml:"name"`
	Issuer     string `yaml:"issuer"`
	ClientID   string `yaml:"client-id"`
	SecretFile string `yaml:"client-secret-file"`
	// Claim is compared with the mail addresses and roster ids of the accounts.
	Claim  string `yaml:"claim"`
	Signup Signup `yaml:"signup"`
}

// Validate checks the keys, and fills in their defaults.
func (o *OIDC) Validate() error {
	issuer, err := url.Parse(o.Issuer)
	if err != nil || issuer.Host == "" || o.ClientID == "" {
		return errors.New("a provider needs the keys issuer, such as https://login.example.edu, and client-id")
	}
	if address, _ := netip.ParseAddr(issuer.Hostname()); issuer.Scheme != "https" && !address.IsLoopback() && issuer.Hostname() != "localhost" {
		return errors.New("the issuer must start with https://")
	}
	o.Name, o.Claim = cmp.Or(o.Name, issuer.Hostname()), cmp.Or(o.Claim, "email")
	return nil
}

func (s *Server) resolve(dir string) {
	if s.OIDC != nil && s.OIDC.SecretFile != "" && !filepath.IsAbs(s.OIDC.SecretFile) {
		s.OIDC.SecretFile = filepath.Join(dir, s.OIDC.SecretFile)
	}
}

// Live says how the server runs a contest.
type Live struct {
	// Hidden says that uploads are scored on the round's own levels. If Sources
	// are given they are scored on those, and else on the public levels.
	Hidden  bool
	Sources []Source
	// Start and Freeze are zero if there is none.
	Start, Freeze time.Time
	// Statement is the path of the organizer's own, or empty.
	Statement string
}

// liveKeys may stand in a contest, or at the top of the file for all of them.
type liveKeys struct {
	Live   strictyaml.Node `yaml:"live"`
	Start  strictyaml.Node `yaml:"start"`
	Freeze strictyaml.Node `yaml:"freeze"`
	// Statement is a Markdown or PDF file.
	Statement strictyaml.Node `yaml:"statement"`
}

// readLive needs the contest's game and deadline.
func (c *Contest) readLive(own liveKeys) error {
	inherited := func(own, shared strictyaml.Node) strictyaml.Node {
		if own.Given() {
			return own
		}
		return shared
	}
	shared := c.Event.live
	start, freeze := inherited(own.Start, shared.Start), inherited(own.Freeze, shared.Freeze)
	begins, err := c.moment(start)
	if err != nil {
		return err
	}
	switch c.Live.Start = begins.Start; {
	case begins.IsZero() && c.Event.ByICPC():
		return c.Event.node.Lookup("overall").Errorf("penalty minutes count from the start; add a line such as `start: 2027-03-03 10:00`")
	case !c.Deadline.IsZero() && !begins.Start.Before(c.Deadline.End):
		return start.Errorf("%s would start after its deadline; move one of them", c.Name)
	}
	return cmp.Or(c.readFreeze(freeze), c.readStatement(inherited(own.Statement, shared.Statement)), c.readLiveLevels(inherited(own.Live, shared.Live)))
}

func (c *Contest) readStatement(node strictyaml.Node) error {
	if err := node.Decode(&c.Live.Statement); err != nil || node.IsNull() {
		return err
	}
	if !filepath.IsAbs(c.Live.Statement) {
		c.Live.Statement = filepath.Join(c.Event.Dir, c.Live.Statement)
	}
	return nil
}

// readFreeze takes a moment, or the time that is left then.
func (c *Contest) readFreeze(node strictyaml.Node) error {
	if node.IsNull() {
		return nil
	}
	written, _ := node.Scalar()
	if left, err := human.ParseDuration(written); err == nil {
		if c.Deadline.IsZero() {
			return node.Errorf("%s has no deadline to count back from; add one, or give a date and a time", c.Name)
		}
		c.Live.Freeze = c.Deadline.End.Add(-left)
		return nil
	}
	moment, err := c.moment(node)
	if c.Live.Freeze = moment.Start; err == nil && !c.Deadline.IsZero() && moment.Start.After(c.Deadline.End) {
		return node.Errorf("%s would freeze after its deadline; move the freeze, or write it like `freeze: 1h`", c.Name)
	}
	return err
}

func (c *Contest) readLiveLevels(node strictyaml.Node) error {
	if word, isWord := node.Scalar(); isWord || node.IsNull() {
		if c.Live.Hidden = strings.EqualFold(word, "hidden"); c.Live.Hidden || node.IsNull() || strings.EqualFold(word, "public") {
			return nil
		}
		return node.Errorf("write public, hidden, or a list of level sources in brackets")
	}
	if c.Task != nil {
		return node.Errorf("a %s brings its own levels; write public or hidden", c.GameName)
	}
	if err := node.Decode(&c.Live.Sources); err != nil {
		return err
	}
	if len(c.Live.Sources) == 0 {
		return node.Errorf("the list is empty; name level files, or write public or hidden")
	}
	for i := range c.Live.Sources {
		if err := c.Live.Sources[i].read(c.Event.Dir, c); err != nil {
			return err
		}
	}
	return nil
}
