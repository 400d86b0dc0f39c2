// Package encodertest makes a model for tests that need an encoder, but not a good one.
package encodertest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Width is the length of the tiny model's tokens.
const Width = 16

const depth = 6

// Tiny writes a DINOv2 with random weights, which embeds an image in a few milliseconds, and returns its folder.
func Tiny(t testing.TB, seed uint64) string {
	t.Helper()
	return OfWidth(t, seed, Width)
}

// OfWidth is [Tiny] with tokens of another length.
func OfWidth(t testing.TB, seed uint64, width int) string {
	t.Helper()
	random, header := rand.New(rand.NewPCG(seed, 0)), map[string]any{}
	var values []float32
	tensor := func(name string, mean float32, count int) {
		header[name] = map[string]any{"dtype": "F32", "shape": []int{count}, "data_offsets": []int{4 * len(values), 4 * (len(values) + count)}}
		for range count {
			values = append(values, mean+0.1*float32(random.NormFloat64()))
		}
	}
	layer := func(name string, mean float32, inputs int) {
		tensor(name+".weight", mean, width*inputs)
		tensor(name+".bias", 0, width)
	}
	tensor("embeddings.cls_token", 0, width)
	tensor("embeddings.position_embeddings", 0, (1+2*2)*width)
	layer("embeddings.patch_embeddings.projection", 0, 3*14*14)
	layer("layernorm", 1, 1)
	for i := range depth {
		block := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"attention.attention.query", "attention.attention.key", "attention.attention.value", "attention.output.dense", "mlp.fc1", "mlp.fc2"} {
			layer(block+name, 0, width)
		}
		for _, n := range []string{"1", "2"} {
			layer(block+"norm"+n, 1, 1)
			tensor(block+"layer_scale"+n+".lambda1", 1, width)
		}
	}
	config := fmt.Appendf(nil, `{"model_type": "dinov2", "hidden_size": %d, "num_hidden_layers": %d, "num_attention_heads": 1,
		"mlp_ratio": 1, "image_size": 28, "patch_size": 14, "layer_norm_eps": 1e-6, "hidden_act": "gelu"}`, width, depth)
	text, errHeader := json.Marshal(header)
	weights, errValues := binary.Append(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text), binary.LittleEndian, values)
	dir := t.TempDir()
	err := errors.Join(errHeader, errValues,
		os.WriteFile(filepath.Join(dir, "config.json"), config, 0o644), os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o644))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
