package catalog

import (
	"cmp"
	"path/filepath"

	"labeler/internal/encoder"
)

// FeatureSource names the encoder that describes the images or, if their features were made elsewhere, the file of those.
func (c *Catalog) FeatureSource() (name string, elsewhere bool) {
	if c.options.Features != "" {
		return filepath.Base(c.options.Features), true
	}
	if filepath.IsAbs(c.options.Model) {
		return filepath.Base(c.options.Model), false
	}
	return cmp.Or(c.options.Model, encoder.DefaultModel), false
}
