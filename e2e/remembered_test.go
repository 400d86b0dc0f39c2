package e2e

import (
	"net/http"
	"os"
	"testing"

	"labeler/internal/encoder/encodertest"
)

func TestServeKeepsItsFeaturesUntilAModelIsGiven(t *testing.T) {
	s := serve(t, 12, speciesFlag)
	s.Admin.Label(3, "species")
	photo, err := os.ReadFile(s.Path("photos/site0/0000.png"))
	check(t, err)
	s.Write("labels.csv", []byte(s.truthTable(12)))
	s.Run("import", "labels.csv")
	encoder := encodertest.Tiny(t, 1)
	// Only a project with an encoder can read an upload.
	for _, c := range []struct {
		flags  []string
		status int
	}{{nil, http.StatusUnprocessableEntity}, {[]string{"--model=" + encoder}, http.StatusOK}, {nil, http.StatusOK}} {
		s.Stop()
		s = s.Start(append([]string{"serve", "photos"}, c.flags...)...)
		s.awaitImages(12)
		eventually(t, "the upload's reply", func() bool { return s.Admin.Do("POST", "/predict", string(photo)).Status == c.status })
	}
	s.Stop()
	s.Run("save", "saved.model")
	s.Run("predict", "photos/site0/0000.png", "--from=saved.model", "--model="+encoder)
}
