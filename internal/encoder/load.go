package encoder

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"labeler/internal/simd"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// Load reads the model in dir, which holds config.json and model.safetensors.
func Load(dir string, precision Precision) (*Model, error) {
	m, err := load(dir, precision)
	if err != nil {
		return nil, fmt.Errorf("cannot load the model in %s: %w", dir, err)
	}
	return m, nil
}

func load(dir string, precision Precision) (*Model, error) {
	c, err := readConfig(filepath.Join(dir, configFile))
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, weightsFile))
	if err != nil {
		return nil, err
	}
	tensors, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or incomplete: %w", weightsFile, err)
	}
	if !simd.Int8Suits(c.headSize()) {
		precision = Float32
	}
	r, side := reader{config: c, tensors: tensors}, c.ImageSize/PatchSize
	m := &Model{
		id:         idOf(fmt.Sprintf("%x", sha256.Sum256(data))),
		config:     c,
		precision:  precision,
		patches:    newLayer(r.affine("embeddings.patch_embeddings.projection", c.Width, patchValues), floats, nil),
		classToken: r.matrix("embeddings.cls_token", 1, c.Width).Data,
		positions:  r.matrix("embeddings.position_embeddings", 1+side*side, c.Width),
		norm:       r.norm("layernorm"),
	}
	for i := 0; i < c.Depth && r.err == nil; i++ {
		m.blocks = append(m.blocks, r.block(fmt.Sprintf("encoder.layer.%d.", i), precision.inBlock(i)))
	}
	return m, r.err
}

func (p Precision) inBlock(index int) arithmetic {
	switch {
	case p == Float32:
		return floats
	case index == 0:
		return centredIntegers
	default:
		return integers
	}
}

// reader takes tensors from a model file. After an error it returns empty ones.
type reader struct {
	config
	tensors safetensors.SafeTensors
	err     error
}

func (r *reader) matrix(name string, rows, cols int) simd.Matrix {
	tensor, ok := r.tensors.Tensor(name)
	if r.err == nil && (!ok || tensor.DType() != safetensors.F32 || len(tensor.Data()) != 4*rows*cols) {
		r.err = fmt.Errorf("%s has no float32 tensor %s of the size that %s gives", weightsFile, name, configFile)
	}
	if r.err != nil {
		return simd.Matrix{}
	}
	m, data := simd.NewMatrix(rows, cols), tensor.Data()
	for i := range m.Data {
		m.Data[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return m
}

func (r *reader) vector(name string, n int) []float32 { return r.matrix(name, 1, n).Data }

func (r *reader) norm(name string) norm {
	return norm{r.vector(name+".weight", r.Width), r.vector(name+".bias", r.Width), r.Epsilon}
}

func (r *reader) affine(name string, outputs, inputs int) affine {
	return affine{r.matrix(name+".weight", outputs, inputs), r.vector(name+".bias", outputs)}
}

// scaled reads a layer that adds to the tokens, with its layer scale folded in.
func (r *reader) scaled(name, scaleName string, inputs int) affine {
	scales := r.vector(scaleName+".lambda1", r.Width)
	return r.affine(name, r.Width, inputs).scaleOutputs(func(i int) float32 { return scales[i] })
}

// qkv reads the queries, keys and values as one layer.
func (r *reader) qkv(prefix string) affine {
	temperature := float32(1 / math.Sqrt(float64(r.headSize())))
	q := r.affine(prefix+"query", r.Width, r.Width).scaleOutputs(func(int) float32 { return temperature })
	k, v := r.affine(prefix+"key", r.Width, r.Width), r.affine(prefix+"value", r.Width, r.Width)
	bias := slices.Concat(q.bias, k.bias, v.bias)
	if r.err != nil {
		return affine{}
	}
	return affine{simd.AsMatrix(slices.Concat(q.weights.Data, k.weights.Data, v.weights.Data), len(bias), r.Width), bias}
}

func (r *reader) block(prefix string, how arithmetic) block {
	return block{
		attentionNorm: r.norm(prefix + "norm1"),
		qkv:           newLayer(r.qkv(prefix+"attention.attention."), how, nil),
		project:       newLayer(r.scaled(prefix+"attention.output.dense", prefix+"layer_scale1", r.Width), how, nil),
		mlpNorm:       r.norm(prefix + "norm2"),
		expand:        newLayer(r.affine(prefix+"mlp.fc1", r.hidden(), r.Width), how, nil),
		contract:      newLayer(r.scaled(prefix+"mlp.fc2", prefix+"layer_scale2", r.hidden()), how, simd.GELU),
	}
}
