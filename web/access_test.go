package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
)

// Every route that is in neither list must be for admins only, so a new one is closed until it is listed here.
var (
	publicRoutes    = []string{"GET /signin/{secret}", "GET /static/*"}
	annotatorRoutes = []string{
		"GET /", "POST /signout",
		"GET /api/v1/openapi.json", "GET /api/v1/openapi.yaml", "GET /api/v1/openapi-3.0.json", "GET /api/v1/openapi-3.0.yaml",
		"POST /api/v1/next", "POST /api/v1/predict", "POST /api/v1/labels", "GET /api/v1/status", "GET /api/v1/me",
		"GET /api/v1/images/{id}/{size}", "GET /api/v1/images/{id}/whole/{size}", "GET /api/v1/images/{id}/area",
		"GET /api/v1/questions", "POST /api/v1/questions/{id}/classes",
		"GET /label", "GET /grid", "POST /api/v1/grid/next", "GET /api/v1/workspace", "GET /api/v1/vacancy", "GET /api/v1/fields",
		"POST /api/v1/leases/skip", "POST /api/v1/leases/release", "POST /api/v1/leases/renew",
		"GET /api/v1/actions", "POST /api/v1/actions", "POST /api/v1/actions/{id}/undo",
		"GET /api/v1/clips/{id}", "GET /api/v1/images/{id}/label", "GET /api/v1/images/{id}/sequence",
	}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryRouteAsNobodyAnnotatorAndAdmin(t *testing.T) {
	ctx := t.Context()
	project := must(project.Open(ctx, project.Options{Dir: t.TempDir(), Catalog: catalog.Options{Images: t.TempDir()}}))
	defer project.Close()
	s := must(New(ctx, project, Options{Name: "secret-name"}))
	close(s.stopping) // Event streams end at once.

	signIn := func(r *http.Request, role question.Role, kind db.TokenKind) {
		invited, err := project.DB.Invite(ctx, string(role), role, kind)
		if secret := must(invited.Secret, err); kind == db.APIToken {
			r.Header.Set("Authorization", "Bearer "+secret)
		} else {
			r.AddCookie(&http.Cookie{Name: s.cookieName(), Value: secret})
		}
	}
	const allowed = 0
	visitors := []struct {
		name                   string
		prepare                func(*http.Request)
		onAnnotators, onAdmins int
	}{
		{"nobody", func(*http.Request) {}, 401, 401},
		{"a wrong token", func(r *http.Request) { r.Header.Set("Authorization", "Bearer wrong") }, 401, 401},
		{"a link as a cookie", func(r *http.Request) { signIn(r, admin, db.LinkToken) }, 401, 401},
		{"an annotator's token", func(r *http.Request) { signIn(r, annotator, db.APIToken) }, allowed, 403},
		{"an annotator's cookie", func(r *http.Request) { signIn(r, annotator, db.SessionToken) }, allowed, 403},
		{"an admin's token", func(r *http.Request) { signIn(r, admin, db.APIToken) }, allowed, allowed},
		{"an admin's cookie", func(r *http.Request) { signIn(r, admin, db.SessionToken) }, allowed, allowed},
	}

	var walked []string
	parameter := regexp.MustCompile(`\{.*?\}`)
	err := chi.Walk(s.router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		name := method + " " + pattern
		if walked = append(walked, name); slices.Contains(publicRoutes, name) {
			return nil
		}
		for _, visitor := range visitors {
			request := httptest.NewRequestWithContext(ctx, method, parameter.ReplaceAllString(pattern, "999"), nil)
			visitor.prepare(request)
			response := httptest.NewRecorder()
			s.router.ServeHTTP(response, request)
			want := visitor.onAdmins
			if slices.Contains(annotatorRoutes, name) {
				want = visitor.onAnnotators
			}
			got := response.Code
			if got != 401 && got != 403 && got != 500 {
				got = allowed
			}
			if got != want || got == 401 && strings.Contains(response.Body.String(), "secret-name") {
				t.Errorf("%s with %s: got %d, want %d (0 is allowed)", name, visitor.name, response.Code, want)
			}
		}
		return nil
	})
	for _, name := range must(slices.Concat(publicRoutes, annotatorRoutes), err) {
		if !slices.Contains(walked, name) {
			t.Errorf("%s is listed, but is no route", name)
		}
	}
}
