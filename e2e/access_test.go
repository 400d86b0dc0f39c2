package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// visitor keeps cookies and follows redirects, as a browser does.
type visitor struct {
	t testing.TB
	*http.Client
}

func newVisitor(t testing.TB) visitor {
	jar, err := cookiejar.New(nil)
	check(t, err)
	return visitor{t, &http.Client{Jar: jar, Timeout: patience}}
}

// Visit requires a status. The headers are pairs of name and value.
func (v visitor) Visit(want int, method, address string, headers ...string) response {
	v.t.Helper()
	request, err := http.NewRequest(method, address, nil)
	check(v.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := send(v.Client, request)
	check(v.t, err)
	if reply.Status != want {
		v.t.Fatalf("%s %s: got %d, want %d: %.300s", method, address, reply.Status, want, reply.Body)
	}
	return reply
}

func TestALinkSurvivesAPreviewAndARestart(t *testing.T) {
	s := serve(t, 3, speciesFlag)
	link, early := s.Invite("annotator-1"), newVisitor(t)
	newVisitor(t).Visit(200, "GET", link, "User-Agent", "a chat program")
	early.Visit(200, "GET", link)
	s.Kill()
	s.Restart()
	early.Visit(200, "GET", s.URL+"/api/v1/me")
	newVisitor(t).Visit(200, "GET", link+".")
	if page := newVisitor(t).Visit(401, "GET", link[:len(link)-1]); !bytes.Contains(page.Body, []byte("This link does not work")) {
		t.Errorf("a link cut short gave %s", page.Body)
	}
}

func TestTwoProjectsOnOneHostKeepTheirSignIns(t *testing.T) {
	first, second, v := serve(t, 3, speciesFlag), serve(t, 3, speciesFlag), newVisitor(t)
	v.Visit(200, "GET", first.Link)
	v.Visit(401, "GET", second.URL+"/api/v1/me")
	v.Visit(200, "GET", second.Link)
	v.Visit(200, "GET", first.URL+"/api/v1/me")
	v.Visit(200, "GET", second.URL+"/api/v1/me")
}

// A name that is not localhost makes the page an insecure context, as on a LAN; the port differs, as through ssh -L.
func TestSignInOverPlainHTTPOnAnotherHostAndPort(t *testing.T) {
	s := serve(t, 3, speciesFlag)
	target, err := url.Parse(s.URL)
	check(t, err)
	tunnel := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
	}})
	defer tunnel.Close()
	base := strings.Replace(tunnel.URL, "127.0.0.1", "lab.test", 1)
	b := s.Browser(strings.Replace(s.Link, s.URL, base, 1), chromedp.Flag("host-resolver-rules", "MAP lab.test 127.0.0.1"), chromedp.Flag("no-proxy-server", true))
	b.URL = base
	b.Open("/team")
	b.Wait("!isSecureContext")
	b.Fill("#invite [name=name]", "annotator-1\r")
	b.Wait(`document.querySelector(".secret").value.startsWith("` + base + `/signin/")`)
	b.Click("dialog .primary")
	b.Click(".sign-out button")
	b.WaitText("Open your sign-in link")
	b.Inspect("sign-in")
}

func TestTheCookieAndHeadersAreStrict(t *testing.T) {
	s, v := serve(t, 3, speciesFlag), newVisitor(t)
	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	cookie, err := http.ParseSetCookie(v.Visit(303, "GET", s.Link).Header.Get("Set-Cookie"))
	check(t, err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure {
		t.Errorf("over plain HTTP the cookie is %v", cookie)
	}
	policy := v.Visit(200, "GET", s.URL+"/team").Header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	v.Visit(403, "POST", s.URL+"/api/v1/next", "Sec-Fetch-Site", "same-site")
	v.Visit(403, "POST", s.URL+"/api/v1/next", "Origin", "http://127.0.0.1:1")
	v.Visit(200, "POST", s.URL+"/api/v1/next", "Origin", s.URL)

	v.Visit(303, "POST", s.URL+"/signout")
	newVisitor(t).Visit(401, "GET", s.URL+"/api/v1/me", "Cookie", cookie.Name+"="+cookie.Value)
}

func TestSecretsAreStoredHashedAndEndWhenRevoked(t *testing.T) {
	s, v := serve(t, 3, speciesFlag), newVisitor(t)
	link, script := s.Invite("annotator-1", "--admin"), s.Client("annotator-1")
	v.Visit(200, "GET", link)
	address, err := url.Parse(s.URL)
	check(t, err)
	files, err := filepath.Glob(s.Path("photos.labeler/labeler.sqlite*"))
	check(t, err)
	var stored []byte
	for _, file := range files {
		content, err := os.ReadFile(file)
		check(t, err)
		stored = append(stored, content...)
	}
	for secret, want := range map[string]bool{"annotator-1": true, path.Base(link): false, script.Token: false, v.Jar.Cookies(address)[0].Value: false} {
		if bytes.Contains(stored, []byte(secret)) != want {
			t.Errorf("is %q in the database? want %v", secret, want)
		}
	}
	newVisitor(t).Visit(401, "GET", s.URL+"/api/v1/me", "Authorization", "Bearer "+path.Base(link))

	s.Admin.Post("/people/2/revoke", nil, nil)
	again := s.Client("annotator-1")
	v.Visit(401, "GET", s.URL+"/api/v1/me")
	v.Visit(401, "GET", link)
	if old, fresh := script.Do("GET", "/me", nil), again.Do("GET", "/people", nil); old.Status != 401 || fresh.Status != 403 {
		t.Errorf("invited again, the old token gets %d and the new one %d on an admin's route", old.Status, fresh.Status)
	}
	if own := s.Admin.Do("POST", "/people/1/revoke", nil); own.Status != 409 {
		t.Errorf("revoking oneself gave %d", own.Status)
	}
	s.Run("revoke", "admin")
	newVisitor(t).Visit(401, "GET", s.Link)
}

func TestTheURLIsRememberedForInvitations(t *testing.T) {
	p := newProject(t, 3)
	p.Serve(speciesFlag, "--url=HTTP://Lab.test:80/").Stop()
	if link := p.Serve().Invite("annotator-1"); !strings.HasPrefix(link, "http://lab.test/signin/") {
		t.Errorf("got %s", link)
	}
}

func TestAnEventStreamEndsWhenItsReaderIsRevoked(t *testing.T) {
	t.Parallel()
	s, v := serve(t, 3, speciesFlag), newVisitor(t)
	v.Visit(200, "GET", s.Link)
	stream, err := v.Get(s.URL + "/api/v1/progress/events")
	check(t, err)
	defer stream.Body.Close()
	s.Run("revoke", "admin")
	if events, err := io.ReadAll(stream.Body); err != nil || stream.StatusCode != http.StatusOK {
		t.Errorf("got %d, %v after %s", stream.StatusCode, err, events)
	}
}
