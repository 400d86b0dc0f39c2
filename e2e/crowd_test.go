package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	_ "modernc.org/sqlite"
)

// crowd is 20 annotators. Like the page, each sends a label
// again until it is acknowledged. Each label has an age that no other has, by which it is found later.
type crowd struct {
	s            *server
	pause        time.Duration
	stopping     atomic.Bool
	working      sync.WaitGroup
	serial       atomic.Int64
	Acknowledged atomic.Int64
	// Retries counts the requests that got no reply.
	Retries atomic.Int64
}

const crowdFlag = "--slider=age=0:1e9"

// crowdClient gives up on a request in time to send it again. Wine can keep a killed program's connection open.
var crowdClient = &http.Client{Timeout: patience / 6, Transport: httpClient.Transport}

// Crowd sets a crowd to work, whose members think for up to pause before each label.
func (s *server) Crowd(pause time.Duration) *crowd {
	c := &crowd{s: s, pause: pause}
	for i := range 20 {
		var invitation struct{ Token string }
		s.Admin.Post("/people", object{"name": fmt.Sprint("annotator-", i+1), "token": true}, &invitation)
		c.working.Go(func() { c.work(&client{URL: s.URL, Token: invitation.Token, http: crowdClient}) })
	}
	s.t.Cleanup(c.Stop)
	return c
}

func (c *crowd) work(annotator *client) {
	var receipt struct{ Next *task }
	for !c.stopping.Load() {
		time.Sleep(rand.N(c.pause))
		if receipt.Next == nil {
			if !c.insist(annotator, "/next", nil, &receipt.Next) {
				return
			}
			continue
		}
		if !c.insist(annotator, "/labels", object{"lease": receipt.Next.Lease, "answers": object{"age": c.serial.Add(1)}}, &receipt) {
			return
		}
		c.Acknowledged.Add(1)
	}
}

func (c *crowd) insist(annotator *client, path string, body, result any) (succeeded bool) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(rand.N(50 * time.Millisecond)) {
		// While kills go on, one request may lose the race any number of times.
		if !c.stopping.Load() {
			deadline = time.Now().Add(patience)
		}
		reply, err := annotator.Try("POST", path, body)
		if err != nil {
			c.Retries.Add(1)
			continue
		}
		if reply.Status == 204 || reply.Status == 200 && json.Unmarshal(reply.Body, result) == nil {
			return true
		}
		c.s.t.Errorf("%s: %d %s", path, reply.Status, reply.Body)
		return false
	}
	c.s.t.Errorf("%s: the server never answered", path)
	return false
}

// AwaitMore waits until n more labels are acknowledged.
func (c *crowd) AwaitMore(n int64) {
	c.s.t.Helper()
	want := c.Acknowledged.Load() + n
	eventually(c.s.t, "the crowd to label", func() bool { return c.Acknowledged.Load() >= want })
}

// Stop returns once every label that was sent has been acknowledged.
func (c *crowd) Stop() {
	c.stopping.Store(true)
	c.working.Wait()
}

// Verify stops the crowd, and requires that each of its labels is stored exactly once.
func (c *crowd) Verify() {
	c.s.t.Helper()
	c.Stop()
	if stored := c.StoredIn("photos.labeler/labeler.sqlite"); stored != c.Acknowledged.Load() {
		c.s.t.Errorf("%d labels were acknowledged, and %d are stored", c.Acknowledged.Load(), stored)
	}
}

// StoredIn counts the crowd's labels in a database, which must be sound and hold none twice.
func (c *crowd) StoredIn(file string) (stored int64) {
	c.s.t.Helper()
	database, err := sql.Open("sqlite", c.s.Path(file)+"?_pragma=busy_timeout(60000)")
	check(c.s.t, err)
	defer database.Close()
	var integrity string
	var distinct int64
	check(c.s.t, database.QueryRow(`PRAGMA integrity_check`).Scan(&integrity))
	check(c.s.t, database.QueryRow(`
		SELECT count(*), count(DISTINCT answers) FROM labels JOIN people ON people.id = person_id
		WHERE name LIKE 'annotator-%'`).Scan(&stored, &distinct))
	if integrity != "ok" || stored != distinct {
		c.s.t.Errorf("%s: integrity is %q, and %d labels are doubled", file, integrity, stored-distinct)
	}
	return stored
}
