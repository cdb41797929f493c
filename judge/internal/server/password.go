package server

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// hashing lets two passwords be hashed at once, since each takes 19 MiB.
var hashing = make(chan struct{}, 2)

// hashPassword returns "argon2id-1$SALT$HASH". The 1 stands for the parameters, which are OWASP's.
func hashPassword(password, salt string) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return "argon2id-1$" + salt + "$" + hex.EncodeToString(argon2.IDKey(norm.NFC.Bytes([]byte(password)), []byte(salt), 2, 19<<10, 1, 32))
}

func newPasswordHash(password string) (string, error) {
	if utf8.RuneCountInString(password) < minPassword {
		return "", refuse(http.StatusBadRequest, "A password needs at least %d characters.", minPassword)
	}
	return hashPassword(password, rand.Text()), nil
}

// passwordMatches takes the same time for an empty hash, which no password matches.
func passwordMatches(password, hash string) bool {
	_, rest, _ := strings.Cut(hash, "$")
	salt, _, _ := strings.Cut(rest, "$")
	return subtle.ConstantTimeCompare([]byte(hashPassword(password, salt)), []byte(hash)) == 1
}
