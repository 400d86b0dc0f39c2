package web

import (
	"context"
	"net/http"
	"strings"

	"labeler/internal/db"
	"labeler/internal/question"
)

// The least role that a route needs.
const (
	annotator = question.Annotator
	admin     = question.Admin
)

var errSignedOut = &problem{Status: http.StatusUnauthorized, Message: "you are not signed in: open your sign-in link, or send an API token"}

// credential is a secret that came with a request.
type credential struct {
	kind   db.TokenKind
	secret string
}

// visitor is who made a request, and how they showed it.
type visitor struct {
	question.Person
	credential
}

type visitorKey struct{}

func visitorOf(ctx context.Context) visitor {
	v, _ := ctx.Value(visitorKey{}).(visitor)
	return v
}

// personOf returns who made the request.
func personOf(ctx context.Context) question.Person { return visitorOf(ctx).Person }

// credentialOf prefers a bearer token. Other schemes belong to a proxy's own sign-in.
func (s *Server) credentialOf(r *http.Request) credential {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return credential{db.APIToken, strings.TrimSpace(secret)}
	}
	if cookie, err := r.Cookie(s.cookieName()); err == nil {
		return credential{db.SessionToken, cookie.Value}
	}
	return credential{}
}

// authorize returns whose credential it is, and an error unless they have the role.
func (s *Server) authorize(ctx context.Context, c credential, role question.Role) (question.Person, error) {
	person, err := s.project.DB.PersonByToken(ctx, c.kind, c.secret)
	switch {
	case question.CodeOf(err) == question.NotFound:
		err = errSignedOut
	case err == nil && role != annotator && person.Role != admin:
		err = question.Errorf(question.Forbidden, "this is for the project's admins")
	}
	return person, err
}

// require lets only people with the role through, before any of the body is read.
func (s *Server) require(role question.Role) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			c := s.credentialOf(r)
			person, err := s.authorize(r.Context(), c, role)
			r = r.WithContext(context.WithValue(r.Context(), visitorKey{}, visitor{person, c}))
			if err != nil {
				s.fail(w, r, err)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}
