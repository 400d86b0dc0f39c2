package features

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"labeler/internal/scratch"
)

// formatVersion changes with the layout of a cache, or with the meaning of any view.
const formatVersion = 1

const manifestName = "manifest.json"

// Origin says what made a cache's rows. Rows of different origins are never mixed.
type Origin struct {
	Model     string `json:"model"`
	Precision string `json:"precision"`
}

type manifest struct {
	Format int `json:"format"`
	Origin
	Views []Shape `json:"views"`
	// FinishedRows is the number of rows at the end of the last whole run, and nil during a run.
	FinishedRows *int `json:"finished_rows,omitempty"`
}

func readManifest(dir string) (manifest, error) {
	var m manifest
	// Windows refuses to open a file at the moment that it is replaced.
	data, err := robustio.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return m, err
	}
	err = json.Unmarshal(data, &m)
	unusable := func(s Shape) bool { return s.Width < 1 || !filepath.IsLocal(s.Name) }
	if err != nil || m.Format != formatVersion || slices.ContainsFunc(m.Views, unusable) {
		return manifest{}, fmt.Errorf("the features in %s are damaged, or were made by another release: embed them again", dir)
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	// One writer at a time uses the name, and the next takes over what a killed one left.
	path := filepath.Join(dir, manifestName)
	err = writeSynced(path+".partial", func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	return scratch.Replace(path+".partial", path)
}
