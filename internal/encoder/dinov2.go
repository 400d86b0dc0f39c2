package encoder

import (
	"fmt"
	"image"
	"math"
	"sync"

	"labeler/internal/simd"
)

// PatchSize is the side of a DINOv2 patch in pixels. An input's sides are multiples of it.
const PatchSize = 14

// usualPatches is about the number of patches into which Embed's input is cut.
const usualPatches = 256

// Model is a DINOv2, the encoder that every project uses. It takes images of any shape.
type Model struct {
	id          string
	patches     *patchEmbedding
	classToken  []float32
	positions   simd.Matrix // the class token's, then a square grid's
	resized     sync.Map    // positions for each grid seen
	transformer *transformer
}

type dinov2Config struct {
	shape
	Type       string `json:"model_type"`
	MLPRatio   int    `json:"mlp_ratio"`
	ImageSize  int    `json:"image_size"`
	PatchSize  int    `json:"patch_size"`
	Activation string `json:"hidden_act"`
	SwiGLU     bool   `json:"use_swiglu_ffn"`
}

var dinov2Names = tensorNames{
	blocks:        "encoder.layer",
	finalNorm:     "layernorm",
	attentionNorm: "norm1",
	query:         "attention.attention.query",
	key:           "attention.attention.key",
	value:         "attention.attention.value",
	project:       "attention.output.dense",
	projectScale:  "layer_scale1.lambda1",
	mlpNorm:       "norm2",
	expand:        "mlp.fc1",
	contract:      "mlp.fc2",
	contractScale: "layer_scale2.lambda1",
}

var (
	imageNetMean      = [3]float32{0.485, 0.456, 0.406}
	imageNetDeviation = [3]float32{0.229, 0.224, 0.225}
)

// Load reads the DINOv2 in dir, which holds config.json and model.safetensors.
func Load(dir string, precision Precision) (*Model, error) {
	c, err := readDINOv2Config(dir)
	if err != nil {
		return nil, loadError(dir, err)
	}
	m := new(Model)
	err = readWeights(dir, c.shape, func(r *reader) {
		side := c.ImageSize / PatchSize
		m.patches = r.patchEmbedding("embeddings.patch_embeddings.projection", PatchSize, imageNetMean, imageNetDeviation, precision)
		m.classToken = r.vector("embeddings.cls_token", c.Width)
		m.positions = r.matrix("embeddings.position_embeddings", 1+side*side, c.Width)
		m.transformer = r.transformer(dinov2Names, precision)
	})
	if err != nil {
		return nil, loadError(dir, err)
	}
	m.id, err = dinov2.id(dir)
	return m, err
}

func readDINOv2Config(dir string) (dinov2Config, error) {
	var c dinov2Config
	if err := readJSON(dir, configFile, &c); err != nil {
		return c, err
	}
	if c.Type != "dinov2" || c.SwiGLU || c.Activation != "gelu" || c.PatchSize != PatchSize {
		return c, fmt.Errorf("%s describes a kind of model that is not supported: use DINOv2 small, base or large, without registers", configFile)
	}
	if c.ImageSize < PatchSize {
		return c, errImpossibleSizes
	}
	c.Hidden = c.MLPRatio * c.Width
	return c, nil
}

// ID names the weights, whatever the precision.
func (m *Model) ID() string { return m.id }

// Width returns the length of a token.
func (m *Model) Width() int { return m.transformer.Width }

// Depth returns the number of blocks.
func (m *Model) Depth() int { return m.transformer.Depth }

// InputSize keeps the whole image, near its aspect ratio.
func (m *Model) InputSize(width, height int) image.Point {
	return image.Pt(InputSize(width, height, usualPatches))
}

// InputSize returns the size to which a w×h image is resized: whole patches, about as many as
// asked for, near its aspect ratio.
func InputSize(w, h, patches int) (width, height int) {
	short := float64(min(w, h))
	long := float64(max(w, h))
	across := max(1, math.Round(math.Sqrt(float64(patches)*short/long)))
	along := max(across, math.Round(min(across*long/short, float64(patches)/across)))
	if w < h {
		return int(across) * PatchSize, int(along) * PatchSize
	}
	return int(along) * PatchSize, int(across) * PatchSize
}

// Embed gives five views of an image whose sides are multiples of [PatchSize].
//
//   - "class" is the final class token, and "patches" the mean of the final patch tokens.
//   - "late" is the class token five sixths of the way through, after the final norm.
//   - "middle" and "early" are the mean and then the standard deviation of the patch tokens, a
//     half and a sixth of the way through.
func (m *Model) Embed(img *image.NRGBA) Embedding {
	p, patches := m.begin(img)
	defer p.end()
	classToken := p.tokens.RowRange(0, 1)
	finalNorm := m.transformer.finalNorm

	p.runTo(m.Depth() / 6)
	early := meanAndDeviation(patches)
	p.runTo(m.Depth() / 2)
	middle := meanAndDeviation(patches)
	p.runTo(m.Depth() * 5 / 6)
	late := finalNorm.of(classToken).Data
	p.runTo(m.Depth())
	final := finalNorm.of(patches)
	views := []Vector{
		{"class", finalNorm.of(classToken).Data},
		{"patches", mean(final)},
		{"late", late},
		{"middle", middle},
		{"early", early},
	}
	return Embedding{Views: views, Patches: final, Grid: img.Rect.Size().Div(PatchSize)}
}

// Dense returns the patch tokens after each of the given blocks, which count from 1 and ascend;
// 0 is the input of the first. Later blocks are not run. Each matrix has a row for each patch, in
// reading order, as the block left it: no norm is applied.
func (m *Model) Dense(img *image.NRGBA, blocks ...int) []simd.Matrix {
	p, patches := m.begin(img)
	defer p.end()
	maps := make([]simd.Matrix, len(blocks))
	for i, block := range blocks {
		p.runTo(block)
		maps[i] = simd.NewMatrix(patches.Rows, patches.Cols)
		copy(maps[i].Data, patches.Data)
	}
	return maps
}

// begin returns a pass that holds the input of the first block, and its patch tokens.
func (m *Model) begin(img *image.NRGBA) (p *pass, patches simd.Matrix) {
	grid := img.Rect.Size().Div(PatchSize)
	positions, ok := m.resized.Load(grid)
	if !ok {
		positions, _ = m.resized.LoadOrStore(grid, resizePositions(m.positions, grid))
	}
	p = m.transformer.begin(positions.(simd.Matrix))
	simd.Axpy(1, m.classToken, p.tokens.Row(0))
	return p, m.patches.addTo(p, img)
}
