//go:build servers

package e2e

import (
	"bufio"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
)

const nginxFrame = `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
%s
}`

// behindNginx runs the manual's nginx block in front of the server. It returns the
// proxy's address, and a transport that trusts its certificate.
func behindNginx(t *testing.T, s *server) (string, http.RoundTripper) {
	program, err := exec.LookPath("nginx")
	check(t, err)
	// The test server lends its certificate and its free port.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	check(t, err)
	s.Write("labels.key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	s.Write("labels.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))

	manual, err := os.ReadFile("../docs/reference/team.md")
	check(t, err)
	_, block, _ := strings.Cut(string(manual), "```nginx")
	block, _, _ = strings.Cut(block, "```")
	address := lender.Listener.Addr().String()
	for documented, ours := range map[string]string{"listen 443": "listen " + address, "/etc/ssl": s.Dir, "http://127.0.0.1:8080": s.URL} {
		if !strings.Contains(block, documented) {
			t.Fatalf("the manual no longer has %q", documented)
		}
		block = strings.ReplaceAll(block, documented, ours)
	}
	s.Write("nginx.conf", fmt.Appendf(nil, nginxFrame, block))

	nginx := exec.Command(program, "-p", s.Dir, "-c", s.Path("nginx.conf"), "-e", "stderr")
	nginx.Stderr = t.Output()
	check(t, nginx.Start())
	t.Cleanup(func() { _, _ = nginx.Process.Signal(syscall.SIGTERM), nginx.Wait() })
	eventually(t, "nginx", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return lender.URL, lender.Client().Transport
}

func TestBehindNginxWithTLS(t *testing.T) {
	s := serve(t, 30, speciesFlag)
	base, transport := behindNginx(t, s)
	link := strings.Replace(s.Link, s.URL, base, 1)

	v := newVisitor(t)
	v.Transport, v.CheckRedirect = transport, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if cookie, err := http.ParseSetCookie(v.Visit(303, "GET", link).Header.Get("Set-Cookie")); err != nil || !cookie.Secure {
		t.Errorf("the cookie is %v, %v", cookie, err)
	}
	v.Visit(200, "POST", base+"/api/v1/next", "Origin", base)

	// One small event must come through by itself, which it would not if nginx buffered.
	stream, err := v.Get(base + "/api/v1/progress/events")
	check(t, err)
	defer stream.Body.Close()
	s.Admin.Label(1, "species")
	var event struct{ Status status }
	for lines := bufio.NewReader(stream.Body); event.Status.Labels != 1; {
		line, err := lines.ReadString('\n')
		check(t, err)
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			check(t, json.Unmarshal([]byte(data), &event))
		}
	}

	b := s.Browser(link, chromedp.IgnoreCertErrors)
	b.URL = base
	b.Open("/dashboard")
	const shown = `document.querySelector("main").innerText`
	b.Wait(shown + `.includes("species")`)
	s.Admin.Label(16, "species")
	b.Wait(`/\b17\b/.test(` + shown + `)`)
}
