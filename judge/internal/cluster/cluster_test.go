package cluster

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"
)

// Builds of every version read each other's notices and statuses, if only to refuse.
func TestFormatOneIsRead(t *testing.T) {
	var n notice
	var worker status
	for value, data := range map[any]string{
		&n: `{"format":1,"id":"A","name":"final","build":"v1.0.0","sandbox":"landlock","lease":30000000000,"patience":3600000000000,` +
			`"fresh":["hashi"],"lanes":{"any":null,"b":["javac"]}}`,
		&worker: `{"format":1,"name":"lab-1","build":"v1.0.0","sandbox":"full","slots":4,"lacks":{"A":["javac"]}}`,
	} {
		if err := json.Unmarshal([]byte(data), value); err != nil {
			t.Fatal(err)
		}
		if again, _ := json.Marshal(value); string(again) != data {
			t.Errorf("%s became %s", data, again)
		}
	}
	if n.Expiry != time.Hour || n.refusalFor(worker, n.Consumers["any"]) != "" || !strings.Contains(n.refusalFor(worker, n.Consumers["b"]), "lacks javac") {
		t.Errorf("%+v and %+v", n, worker)
	}
}

func FuzzAnAddressShowsNoPassword(f *testing.F) {
	for _, seed := range []string{"", "12/", "%", "a@b", "#", "?", "1,nats://u:", " ", "]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, head string) {
		const tail = "secret"
		if address, _, err := (Server{URL: "nats://user:" + head + tail + "@host:4222"}).split(); err == nil && address != "nats://host:4222" ||
			err != nil && strings.Contains(err.Error(), tail) {
			t.Errorf("got %q, %v", address, err)
		}
		encoded := url.URL{Scheme: "tls", User: url.UserPassword("user", head), Host: "host"}
		_, user, err := Server{URL: encoded.String()}.split()
		if password, _ := user.Password(); err != nil || password != head {
			t.Errorf("%s gave the password %q, %v", &encoded, password, err)
		}
	})
}
