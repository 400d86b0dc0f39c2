package web

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"labeler/internal/db"
	"labeler/internal/question"
)

const signInPath = "/signin/"

var errBadLink = &problem{Status: http.StatusUnauthorized, Message: "this sign-in link does not work"}

// SignInLink returns the link that signs in with a secret of the kind db.LinkToken.
func SignInLink(base, secret string) string { return base + signInPath + secret }

func (s *Server) signInRoutes() {
	s.router.Get(signInPath+"{secret}", s.signIn)
	s.router.With(s.require(annotator)).Post("/signout", s.signOut)
}

// Every redirect is to a bare path, which holds through a tunnel or a proxy.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	// A link at the end of a sentence often takes the punctuation with it.
	session, err := s.project.DB.StartSession(r.Context(), strings.TrimRight(chi.URLParam(r, "secret"), ".,;)"))
	if question.CodeOf(err) == question.NotFound {
		err = errBadLink
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	s.setCookie(w, r, session, int(db.SessionToken.Lifetime().Seconds()))
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	if err := s.project.DB.EndSession(r.Context(), visitorOf(r.Context()).secret); err != nil {
		s.fail(w, r, err)
		return
	}
	s.setCookie(w, r, "", -1)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// Browsers share a host's cookies among its ports, so each project has its own name.
func (s *Server) cookieName() string { return "labeler_" + s.site.ID }

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, session string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(), Value: session, Path: "/", MaxAge: seconds, HttpOnly: true,
		// Strict would withhold the cookie from the page that a link in a chat leads to.
		SameSite: http.SameSiteLaxMode,
		// Browsers drop a Secure cookie that comes over plain HTTP, as on a LAN.
		Secure: r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(s.options.PublicURL, "https:"),
	})
}
