package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

var linkPattern = regexp.MustCompile(`(https?://\S+)/signin/\w+\n`)

// server is a running `labeler serve`.
type server struct {
	*project
	// URL is the server's address, and Link the admin's sign-in link.
	URL, Link string
	// Admin calls the API as the person "admin".
	Admin *client

	args    []string
	process *exec.Cmd
	log     string
	ended   chan struct{}
	exit    error
}

// serve starts a new project of that many images, as in serve(t, 60, speciesFlag, ageFlag).
func serve(t testing.TB, images int, args ...string) *server {
	t.Helper()
	return newProject(t, images).Serve(args...)
}

// Serve serves photos/ with the project's features, and waits until every image can be handed out and chosen.
func (p *project) Serve(args ...string) *server {
	p.t.Helper()
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--landmarks") }) {
		// Landmarks are placed with the encoder, whatever the features.
		args = append(args, "--model="+encodertest.Tiny(p.t, 1))
	}
	s := p.Start(append([]string{"serve", "photos", "--features=features.npy"}, args...)...)
	s.CatchUp()
	if status := s.Admin.Status(); status.Embedded < len(p.Truth) || status.Embedded != status.Images {
		p.t.Fatalf("after the scan of %d images: %+v", len(p.Truth), status)
	}
	return s
}

// CatchUp waits until the folder has been read, and the model and its figures, but for landmarks', reflect every label.
func (s *server) CatchUp() {
	s.t.Helper()
	s.Admin.Get("/progress?wait=true", nil)
}

// awaitImages waits until that many images are ready to label, and the server has caught up with them.
func (s *server) awaitImages(n int) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint(n, " images"), func() bool {
		s.CatchUp()
		status := s.Admin.Status()
		return status.Embedded == n && status.Images == n
	})
}

// Start runs a command that serves, on a free port, and waits until it listens.
func (p *project) Start(args ...string) *server {
	p.t.Helper()
	s := &server{project: p, args: args, URL: "http://127.0.0.1:0"}
	p.t.Cleanup(func() {
		s.Kill()
		if p.t.Failed() {
			p.t.Logf("the server said:\n%s", s.Log())
		}
	})
	s.Restart()
	s.Admin = s.Client("admin", "--admin")
	return s
}

// Launch starts the server's process, and waits for nothing.
func (s *server) Launch() {
	s.t.Helper()
	// Under Wine, a connection to the last process may look alive.
	httpClient.CloseIdleConnections()
	log, err := os.CreateTemp(s.Dir, "*.log")
	check(s.t, err)
	defer log.Close()
	process := s.command(append(s.args, "--addr", strings.TrimPrefix(s.URL, "http://"))...)
	process.Stdout, process.Stderr = log, log
	check(s.t, process.Start())
	s.process, s.log, s.ended = process, log.Name(), make(chan struct{})
	go func() {
		s.exit = process.Wait()
		close(s.ended)
	}()
}

// Restart starts the server again at the same address, after Kill or Stop.
func (s *server) Restart() {
	s.t.Helper()
	s.Launch()
	eventually(s.t, "the sign-in link", func() bool {
		select {
		case <-s.ended:
			s.t.Fatalf("the server ended: %v", s.exit)
		default:
		}
		// The last link is the one to the server's own address.
		matches := linkPattern.FindAllStringSubmatch(s.Log(), -1)
		for _, match := range matches {
			s.Link, s.URL = strings.TrimSpace(match[0]), match[1]
		}
		return len(matches) > 0
	})
}

// Log returns what the server has printed since it last started.
func (s *server) Log() string {
	text, _ := os.ReadFile(s.log)
	return string(text)
}

// Kill is kill -9.
func (s *server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		<-s.ended
	}
}

// Stop is Ctrl-C, after which the server must end well.
func (s *server) Stop() {
	s.t.Helper()
	check(s.t, s.process.Process.Signal(os.Interrupt))
	<-s.ended
	check(s.t, s.exit)
}

// Invite returns a sign-in link for a person. The flags are those of `labeler invite`.
func (s *server) Invite(name string, flags ...string) string {
	s.t.Helper()
	for _, arg := range s.args {
		if strings.HasPrefix(arg, "--project=") {
			flags = append(flags, arg)
		}
	}
	return strings.TrimSpace(s.Run(append([]string{"invite", name}, flags...)...))
}

// Client returns an API client for a person, who is an annotator unless the flags say --admin.
func (s *server) Client(name string, flags ...string) *client {
	s.t.Helper()
	return &client{t: s.t, server: s, URL: s.URL, Token: s.Invite(name, append(flags, "--token")...)}
}
