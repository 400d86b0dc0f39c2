package catalog

import "labeler/internal/features"

// Origin says which encoder made the pool's features. It is unknown for a NumPy file.
func (c *Catalog) Origin() (origin features.Origin, known bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return features.OriginOf(c.index.table)
}

// FeaturesPath returns where the project's features lie, if they were made elsewhere.
func (c *Catalog) FeaturesPath() string { return c.options.Features }

// EncoderName returns the project's encoder as encoder.Locate takes it.
func (c *Catalog) EncoderName() string { return c.options.Model }
