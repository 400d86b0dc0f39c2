package web

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"

	"github.com/go-chi/chi/v5"

	"labeler/internal/schema"
	"labeler/static"
)

var errNoSuchPage = schema.Errorf(schema.NotFound, "there is nothing at this address")

func (s *Server) staticRoutes() {
	// Some Windows registries call scripts plain text, which browsers refuse to run.
	_ = mime.AddExtensionType(".js", "text/javascript; charset=utf-8") // It fails only on a malformed argument.
	s.router.Get("/static/*", func(w http.ResponseWriter, r *http.Request) {
		name := chi.URLParam(r, "*")
		content, err := fs.ReadFile(static.Files, name)
		if err != nil {
			s.fail(w, r, errNoSuchPage)
			return
		}
		// Browsers ask each time, so that an upgrade never mixes old scripts with new.
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
		http.ServeFileFS(w, r, static.Files, name)
	})
}
