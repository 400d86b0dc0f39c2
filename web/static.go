package web

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"mime"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"labeler/internal/question"
	"labeler/static"
)

var errNoSuchPage = question.Errorf(question.NotFound, "there is nothing at this address")

func (s *Server) staticRoutes() {
	// Some Windows registries give these other types, such as plain text, which browsers then refuse to use.
	for extension, mediaType := range map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"} {
		_ = mime.AddExtensionType(extension, mediaType) // It fails only on a malformed argument.
	}
	s.router.Get("/static/*", func(w http.ResponseWriter, r *http.Request) {
		name := chi.URLParam(r, "*")
		content, err := fs.ReadFile(static.Files, name)
		if err != nil {
			s.fail(w, r, errNoSuchPage)
			return
		}
		serveRevalidated(w, r, name, content)
	})
}

// serveRevalidated lets a browser keep content, but has it ask before each use. The same address holds
// other scripts after an upgrade, and other images once another project is served on the port.
func serveRevalidated(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, len(content), crc32.ChecksumIEEE(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
