package level

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/reference/text"
)

// secretHead opens the file, and states its format.
const secretHead = "podium-secret 1"

// A Secret is what an event's hidden levels are drawn from.
type Secret []byte

// LoadSecret reads the event's secret, and makes it on first use.
func LoadSecret(event *config.Event) (Secret, error) {
	if err := event.MakePrivate(); err != nil {
		return nil, err
	}
	// Two rounds that start at once must not each make their own.
	unlock, err := disk.Lock(context.Background(), event.Private("secret.lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()

	path := event.Private("secret")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = fmt.Appendf(nil, "%s\n%s%s\n", secretHead, rand.Text(), rand.Text())
		if err = disk.WriteFile(path, data); err == nil {
			err = os.Chmod(path, 0o600)
		}
	}
	if err != nil {
		return nil, err
	}
	words := strings.Fields(text.Decode(data))
	if len(words) != 3 || words[0]+" "+words[1] != secretHead {
		return nil, text.Errorf(path, 1, "expected the line %q and then the secret; restore the file from a backup", secretHead)
	}
	return Secret(words[2]), nil
}

// Derive returns 32 bytes that depend on the secret and the words, and that
// tell nothing of the secret or of what other words give.
func (s Secret) Derive(words ...string) []byte {
	mac := hmac.New(sha256.New, s)
	fmt.Fprintf(mac, "%+q", words)
	return mac.Sum(nil)
}
