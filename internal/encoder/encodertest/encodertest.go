// Package encodertest makes models for tests that need an encoder, but not a good one.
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

// Width is the length of a tiny model's tokens.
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
	w := newWeights(seed, width)
	w.tensor("embeddings.cls_token", 0, width)
	w.tensor("embeddings.position_embeddings", 0, (1+2*2)*width)
	w.layer("embeddings.patch_embeddings.projection", 0, 3*14*14)
	w.layer("layernorm", 1, 1)
	for i := range depth {
		block := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"attention.attention.query", "attention.attention.key", "attention.attention.value", "attention.output.dense", "mlp.fc1", "mlp.fc2"} {
			w.layer(block+name, 0, width)
		}
		for _, n := range []string{"1", "2"} {
			w.layer(block+"norm"+n, 1, 1)
			w.tensor(block+"layer_scale"+n+".lambda1", 1, width)
		}
	}
	return w.save(t, fmt.Sprintf(`{"model_type": "dinov2", "hidden_size": %d, "num_hidden_layers": %d, "num_attention_heads": 1,
		"mlp_ratio": 1, "image_size": 28, "patch_size": 14, "layer_norm_eps": 1e-6, "hidden_act": "gelu"}`, width, depth))
}

// TinySigLIP writes a SigLIP with random weights and a tokeniser that spells, and returns its folder.
func TinySigLIP(t testing.TB, seed uint64) string {
	t.Helper()
	vocabulary := [][2]any{{"<pad>", 0}, {"</s>", 0}, {"<unk>", 0}, {"▁", -1}}
	for b := range 256 {
		vocabulary = append(vocabulary, [2]any{fmt.Sprintf("<0x%02X>", b), 0})
	}
	w := newWeights(seed, Width)
	w.layer("vision_model.embeddings.patch_embedding", 0, 3*16*16)
	w.tensor("vision_model.embeddings.position_embedding.weight", 0, 2*2*Width)
	w.tensor("vision_model.head.probe", 0, Width)
	w.tensor("vision_model.head.attention.in_proj_weight", 0, 3*Width*Width)
	w.tensor("vision_model.head.attention.in_proj_bias", 0, 3*Width)
	w.tensor("text_model.embeddings.token_embedding.weight", 0, len(vocabulary)*Width)
	w.tensor("text_model.embeddings.position_embedding.weight", 0, 64*Width)
	for _, name := range []string{"vision_model.head.attention.out_proj", "vision_model.head.mlp.fc1", "vision_model.head.mlp.fc2", "text_model.head"} {
		w.layer(name, 0, Width)
	}
	for _, name := range []string{"vision_model.post_layernorm", "vision_model.head.layernorm", "text_model.final_layer_norm"} {
		w.layer(name, 1, 1)
	}
	for _, block := range []string{"vision_model.encoder.layers.0.", "text_model.encoder.layers.0."} {
		for _, name := range []string{"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj", "mlp.fc1", "mlp.fc2"} {
			w.layer(block+name, 0, Width)
		}
		w.layer(block+"layer_norm1", 1, 1)
		w.layer(block+"layer_norm2", 1, 1)
	}
	tower := fmt.Sprintf(`{"hidden_size": %[1]d, "intermediate_size": %[1]d, "num_hidden_layers": 1, "num_attention_heads": 2,
		"image_size": 32, "vocab_size": %[2]d}`, Width, len(vocabulary))
	dir := w.save(t, fmt.Sprintf(`{"model_type": "siglip", "vision_config": %[1]s, "text_config": %[1]s}`, tower))
	tokenizer, err := json.Marshal(map[string]any{"model": map[string]any{"type": "Unigram", "vocab": vocabulary}})
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "tokenizer.json"), tokenizer, 0o644)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// weights gathers random tensors for a safetensors file.
type weights struct {
	random *rand.Rand
	width  int
	header map[string]any
	values []float32
}

func newWeights(seed uint64, width int) *weights {
	return &weights{random: rand.New(rand.NewPCG(seed, 0)), width: width, header: map[string]any{}}
}

func (w *weights) tensor(name string, mean float32, count int) {
	w.header[name] = map[string]any{"dtype": "F32", "shape": []int{count}, "data_offsets": []int{4 * len(w.values), 4 * (len(w.values) + count)}}
	for range count {
		w.values = append(w.values, mean+0.1*float32(w.random.NormFloat64()))
	}
}

func (w *weights) layer(name string, mean float32, inputs int) {
	w.tensor(name+".weight", mean, w.width*inputs)
	w.tensor(name+".bias", 0, w.width)
}

func (w *weights) save(t testing.TB, config string) (dir string) {
	t.Helper()
	header, errHeader := json.Marshal(w.header)
	file, errValues := binary.Append(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header), binary.LittleEndian, w.values)
	dir = t.TempDir()
	err := errors.Join(errHeader, errValues,
		os.WriteFile(filepath.Join(dir, "config.json"), []byte(config), 0o644), os.WriteFile(filepath.Join(dir, "model.safetensors"), file, 0o644))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
