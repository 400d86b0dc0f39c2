package encoder

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"

	"labeler/internal/simd"
)

const (
	configFile    = "config.json"
	weightsFile   = "model.safetensors"
	tokenizerFile = "tokenizer.json"
)

var errImpossibleSizes = fmt.Errorf("%s has missing or impossible sizes", configFile)

func loadError(dir string, err error) error {
	return fmt.Errorf("cannot load the model in %s: %w", dir, err)
}

// readJSON fills into from a file of the model, and keeps what the file does not mention.
func readJSON(dir, name string, into any) error {
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// reader takes tensors from a model file. After an error it returns empty ones.
type reader struct {
	shape
	tensors safetensors.SafeTensors
	err     error
}

// readWeights lends read the tensors in dir. The file is mapped, since a tower needs only half of it.
func readWeights(dir string, s shape, read func(*reader)) error {
	if !s.possible() {
		return errImpossibleSizes
	}
	file, err := os.Open(filepath.Join(dir, weightsFile))
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return fmt.Errorf("%s is empty or cannot be read: %w", weightsFile, err)
	}
	defer data.Unmap() //nolint:errcheck // Nothing was written.
	tensors, err := safetensors.Deserialize(data)
	if err != nil {
		return fmt.Errorf("%s is damaged or incomplete: %w", weightsFile, err)
	}
	r := reader{shape: s, tensors: tensors}
	read(&r)
	return r.err
}

func (r *reader) matrix(name string, rows, cols int) simd.Matrix {
	tensor, ok := r.tensors.Tensor(name)
	if r.err == nil && (!ok || tensor.DType() != safetensors.F32 || len(tensor.Data()) != 4*rows*cols) {
		r.err = fmt.Errorf("%s has no float32 tensor %s of the size that %s gives", weightsFile, name, configFile)
	}
	if r.err != nil {
		return simd.Matrix{}
	}
	m := simd.NewMatrix(rows, cols)
	copy(simd.Bytes(m.Data), tensor.Data())
	return m
}

func (r *reader) vector(name string, n int) []float32 { return r.matrix(name, 1, n).Data }

func (r *reader) norm(name string) norm {
	return norm{r.vector(name+".weight", r.Width), r.vector(name+".bias", r.Width), r.Epsilon}
}

func (r *reader) affine(name string, outputs, inputs int) affine {
	return affine{r.matrix(name+".weight", outputs, inputs), r.vector(name+".bias", outputs)}
}

func (r *reader) temperature() float32 { return float32(1 / math.Sqrt(float64(r.headSize()))) }

// tensorNames says what a family of models calls the parts of its transformer.
type tensorNames struct {
	blocks, finalNorm string
	// The rest lie within a block. A model without layer scales leaves their names empty.
	attentionNorm, query, key, value, project, projectScale string
	mlpNorm, expand, contract, contractScale                string
}

// usable returns the precision wanted, unless this processor has no integer products for the shape.
func (s shape) usable(wanted Precision) Precision {
	if !simd.Int8Suits(s.headSize()) || !simd.Int8Suits(s.Hidden) {
		return Float32
	}
	return wanted
}

func (r *reader) transformer(names tensorNames, precision Precision) *transformer {
	precision = r.usable(precision)
	t := &transformer{shape: r.shape, precision: precision, finalNorm: r.norm(names.finalNorm)}
	for i := range r.Depth {
		weights := r.block(fmt.Sprintf("%s.%d.", names.blocks, i), names)
		if r.err != nil {
			break
		}
		how := r.arithmetic(precision)
		if i == 0 && how == integers {
			how = centredIntegers
		}
		t.blocks = append(t.blocks, newBlock(weights, r.shape, how))
	}
	return t
}

// arithmetic returns how a layer multiplies in the precision wanted.
func (s shape) arithmetic(wanted Precision) arithmetic {
	if s.usable(wanted) == Float32 {
		return floats
	}
	return integers
}

func (r *reader) block(prefix string, names tensorNames) blockWeights {
	return blockWeights{
		attentionNorm: r.norm(prefix + names.attentionNorm),
		query:         r.affine(prefix+names.query, r.Width, r.Width).scaleOutputs(func(int) float32 { return r.temperature() }),
		key:           r.affine(prefix+names.key, r.Width, r.Width),
		value:         r.affine(prefix+names.value, r.Width, r.Width),
		project:       r.scaled(prefix, names.project, names.projectScale, r.Width),
		mlpNorm:       r.norm(prefix + names.mlpNorm),
		expand:        r.affine(prefix+names.expand, r.Hidden, r.Width),
		contract:      r.scaled(prefix, names.contract, names.contractScale, r.Hidden),
	}
}

// scaled reads a layer that adds to the tokens, with its layer scale folded in.
func (r *reader) scaled(prefix, name, scaleName string, inputs int) affine {
	if scaleName == "" {
		return r.affine(prefix+name, r.Width, inputs)
	}
	scales := r.vector(prefix+scaleName, r.Width)
	return r.affine(prefix+name, r.Width, inputs).scaleOutputs(func(i int) float32 { return scales[i] })
}
