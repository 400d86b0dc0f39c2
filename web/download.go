package web

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"strconv"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"labeler/internal/question"
)

// heldBytes is how much of a download is held back, so that one which fails early gets a proper error.
const heldBytes = 8 << 20

// sendFile streams what write produces as a download. One that fails can never be taken for a whole file.
func (s *Server) sendFile(stream huma.Context, name, contentType string, write func(io.Writer) error) error {
	r, w := humachi.Unwrap(stream)
	body := &downloadBody{response: w, name: name, contentType: contentType}
	held := bufio.NewWriterSize(body, heldBytes)
	err := write(held)
	if err == nil && !body.begun {
		w.Header().Set("Content-Length", strconv.Itoa(held.Buffered()))
		body.begin()
	}
	if err == nil {
		err = held.Flush()
	}
	switch {
	case err == nil:
	case body.begun:
		resetConnection(w)
	default:
		s.fail(w, r, err)
	}
	return err
}

type downloadBody struct {
	response          http.ResponseWriter
	name, contentType string
	begun             bool
}

func (b *downloadBody) begin() {
	b.begun = true
	b.response.Header().Set("Content-Type", b.contentType)
	b.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": b.name}))
}

func (b *downloadBody) Write(data []byte) (int, error) {
	if !b.begun {
		b.begin()
	}
	return b.response.Write(data)
}

// resetConnection breaks the connection outright. Browsers, and all clients of HTTP/1.0, take one that is merely closed for the file's end.
func resetConnection(w http.ResponseWriter) {
	connection, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := connection.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // closing is still the best that can be done
	}
	connection.Close()
}

// downloadOutcome is how a download has ended, if it has.
type downloadOutcome struct {
	State   string `json:"state" enum:"unknown,running,done,failed"`
	Message string `json:"message,omitempty" doc:"Why it failed."`
}

// downloadLog remembers the latest downloads by the tickets that their clients chose,
// since a page cannot see how a download that it started ends.
type downloadLog struct {
	mu       sync.Mutex
	tickets  []string
	outcomes map[string]downloadOutcome
}

// start records a download, and returns the function that records its end.
func (l *downloadLog) start(ticket string) func(error) {
	l.set(ticket, downloadOutcome{State: "running"})
	return func(err error) {
		if err == nil {
			l.set(ticket, downloadOutcome{State: "done"})
		} else if _, cut := errors.AsType[*net.OpError](err); cut && question.CodeOf(err) == "" {
			l.set(ticket, downloadOutcome{"failed", "the connection was broken, or the download cancelled"})
		} else {
			l.set(ticket, downloadOutcome{"failed", problemOf(err).Message})
		}
	}
}

func (l *downloadLog) set(ticket string, outcome downloadOutcome) {
	const kept = 100
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, listed := l.outcomes[ticket]; !listed {
		l.tickets = append(l.tickets, ticket)
	}
	l.outcomes[ticket] = outcome
	if len(l.tickets) > kept {
		delete(l.outcomes, l.tickets[0])
		l.tickets = l.tickets[1:]
	}
}

func (l *downloadLog) outcome(ticket string) downloadOutcome {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.outcomes[ticket], downloadOutcome{State: "unknown"})
}
