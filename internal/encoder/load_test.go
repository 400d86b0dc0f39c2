package encoder

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
)

var smallConfig = config{
	Type: "dinov2", Width: 64, Depth: 2, Heads: 1, MLPRatio: 2, ImageSize: 42, PatchSize: PatchSize, Epsilon: 1e-6, Activation: "gelu",
}

func writeConfig(t *testing.T, dir string, c config) {
	t.Helper()
	text, err := json.Marshal(c)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, configFile), text, 0o600))
}

// writeModel returns a folder that holds a model with random weights.
func writeModel(t *testing.T, c config) string {
	t.Helper()
	tensors, random := map[string]safetensors.TensorView{}, rand.New(rand.NewPCG(1, 0))
	add := func(name string, rows, cols int) {
		var data []byte
		for range rows * cols {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(random.Float32()-0.5))
		}
		view, err := safetensors.NewTensorView(safetensors.F32, []uint64{uint64(rows), uint64(cols)}, data)
		must(t, err)
		tensors[name] = view
	}
	layer := func(name string, outputs, inputs int) {
		add(name+".weight", outputs, inputs)
		add(name+".bias", outputs, 1)
	}
	add("embeddings.cls_token", 1, c.Width)
	add("embeddings.position_embeddings", 1+c.ImageSize*c.ImageSize/PatchSize/PatchSize, c.Width)
	layer("embeddings.patch_embeddings.projection", c.Width, patchValues)
	layer("layernorm", c.Width, 1)
	for i := range c.Depth {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"attention.query", "attention.key", "attention.value", "output.dense"} {
			layer(prefix+"attention."+name, c.Width, c.Width)
		}
		for _, half := range []string{"1", "2"} {
			layer(prefix+"norm"+half, c.Width, 1)
			add(prefix+"layer_scale"+half+".lambda1", 1, c.Width)
		}
		layer(prefix+"mlp.fc1", c.hidden(), c.Width)
		layer(prefix+"mlp.fc2", c.Width, c.hidden())
	}
	data, err := safetensors.Serialize(tensors, nil)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, weightsFile), data, 0o600))
	writeConfig(t, dir, c)
	return dir
}

func TestSizesComeFromTheConfig(t *testing.T) {
	odd := smallConfig
	odd.Width, odd.Heads, odd.Depth = 18, 3, 3
	m, err := Load(writeModel(t, odd), Int8)
	must(t, err)
	views := m.Embed(drawn(42, 28))
	if len(views["class"]) != 18 || len(views["early"]) != 36 || m.Depth() != 3 {
		t.Fatalf("%d blocks gave %v", m.Depth(), views)
	}
}

func TestABadModelFolderNamesTheCause(t *testing.T) {
	configured := func(change func(*config)) func(string) {
		return func(dir string) {
			c := smallConfig
			change(&c)
			writeConfig(t, dir, c)
		}
	}
	for want, spoil := range map[string]func(dir string){
		"config.json":           func(dir string) { must(t, os.Remove(filepath.Join(dir, configFile))) },
		"damaged or incomplete": func(dir string) { must(t, os.Truncate(filepath.Join(dir, weightsFile), 9000)) },
		"not supported":         configured(func(c *config) { c.Type = "vit" }),
		"impossible sizes":      configured(func(c *config) { c.Heads = 0 }),
		"encoder.layer.2.":      configured(func(c *config) { c.Depth = 1 << 30 }),
		"of the size":           configured(func(c *config) { c.Width = 1 << 20 }),
	} {
		dir := writeModel(t, smallConfig)
		spoil(dir)
		if _, err := Load(dir, Int8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
