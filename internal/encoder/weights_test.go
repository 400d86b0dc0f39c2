package encoder

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

func TestSizesComeFromTheConfig(t *testing.T) {
	m, err := Load(encodertest.OfWidth(t, 1, 18), Int8)
	must(t, err)
	views := m.Embed(drawn(42, 28))
	if len(views.View("class")) != 18 || len(views.View("early")) != 36 || m.Depth() != 6 {
		t.Fatalf("%d blocks gave %v", m.Depth(), views)
	}
}

func TestABadModelFolderNamesTheCause(t *testing.T) {
	configured := func(change func(*dinov2Config)) func(string) {
		return func(dir string) {
			path := filepath.Join(dir, configFile)
			c, err := readDINOv2Config(dir)
			must(t, err)
			change(&c)
			text, err := json.Marshal(c)
			must(t, err)
			must(t, os.WriteFile(path, text, 0o600))
		}
	}
	for want, spoil := range map[string]func(dir string){
		"config.json":           func(dir string) { must(t, os.Remove(filepath.Join(dir, configFile))) },
		"damaged or incomplete": func(dir string) { must(t, os.Truncate(filepath.Join(dir, weightsFile), 9000)) },
		"not supported":         configured(func(c *dinov2Config) { c.Type = "vit" }),
		"impossible sizes":      configured(func(c *dinov2Config) { c.Heads = 0 }),
		"encoder.layer.6.":      configured(func(c *dinov2Config) { c.Depth = 1 << 30 }),
		"of the size":           configured(func(c *dinov2Config) { c.Width = 1 << 20 }),
	} {
		dir := encodertest.Tiny(t, 1)
		spoil(dir)
		if _, err := Load(dir, Int8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
