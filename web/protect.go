package web

import (
	"net/http"

	"labeler/internal/question"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"X-Robots-Tag":                 "noindex",
	// With no-referrer, browsers blank the Origin of a form, which is all that shows its source over plain HTTP.
	"Referrer-Policy": "same-origin",
	// Images and static files replace this.
	"Cache-Control": "no-store",
}

func setSecurityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		next.ServeHTTP(w, r)
	})
}

// crossOriginProtection refuses changes that another site's page asks for.
func (s *Server) crossOriginProtection() (*http.CrossOriginProtection, error) {
	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(s.refuse(question.Errorf(question.Forbidden,
		"this request came from another site; behind a proxy, pass on the Host header or set --url")))
	if s.options.PublicURL == "" {
		return protection, nil
	}
	return protection, protection.AddTrustedOrigin(s.options.PublicURL)
}

func (s *Server) refuse(reason error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { s.fail(w, r, reason) }
}
