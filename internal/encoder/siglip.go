package encoder

import (
	"fmt"
	"image"

	"labeler/internal/simd"
)

// WordsView names SigLIP's view of an image. It has length 1, and lies in the space of [Text.Embed].
const WordsView = "words"

type siglipTower struct {
	shape
	Activation string `json:"hidden_act"`
	ImageSize  int    `json:"image_size"`
	PatchSize  int    `json:"patch_size"`
	Vocabulary int    `json:"vocab_size"`
	Length     int    `json:"max_position_embeddings"`
}

type siglipConfig struct {
	Type   string      `json:"model_type"`
	Vision siglipTower `json:"vision_config"`
	Text   siglipTower `json:"text_config"`
}

// siglipDefaults is what transformers assumes where config.json is silent. The activation is an
// approximation of GELU, to within 0.0005; the exact one takes its place here.
var siglipDefaults = siglipTower{
	shape:      shape{Width: 768, Hidden: 3072, Depth: 12, Heads: 12, Epsilon: 1e-6},
	Activation: "gelu_pytorch_tanh",
	ImageSize:  224,
	PatchSize:  16,
	Vocabulary: 32000,
	Length:     64,
}

func readSigLIPConfig(dir string) (siglipConfig, error) {
	c := siglipConfig{Vision: siglipDefaults, Text: siglipDefaults}
	if err := readJSON(dir, configFile, &c); err != nil {
		return c, err
	}
	if c.Type != "siglip" || c.Vision.Activation != siglipDefaults.Activation || c.Text.Activation != siglipDefaults.Activation {
		return c, fmt.Errorf("%s describes a kind of model that is not supported: words need a SigLIP", configFile)
	}
	if min(c.Vision.PatchSize, c.Text.Vocabulary, c.Text.Length) < 1 || c.Vision.ImageSize < c.Vision.PatchSize || c.Vision.Width != c.Text.Width {
		return c, errImpossibleSizes
	}
	return c, nil
}

func siglipNames(tower, finalNorm string) tensorNames {
	return tensorNames{
		blocks:        tower + ".encoder.layers",
		finalNorm:     tower + "." + finalNorm,
		attentionNorm: "layer_norm1",
		query:         "self_attn.q_proj",
		key:           "self_attn.k_proj",
		value:         "self_attn.v_proj",
		project:       "self_attn.out_proj",
		mlpNorm:       "layer_norm2",
		expand:        "mlp.fc1",
		contract:      "mlp.fc2",
	}
}

// SigLIP is the image tower of a SigLIP model. It takes square images of one size.
type SigLIP struct {
	id          string
	side        int
	patches     *patchEmbedding
	positions   simd.Matrix
	transformer *transformer
	pool        attentionPool
}

// LoadSigLIP reads the image tower of the model in dir.
func LoadSigLIP(dir string, precision Precision) (*SigLIP, error) {
	config, err := readSigLIPConfig(dir)
	if err != nil {
		return nil, loadError(dir, err)
	}
	c := config.Vision
	m := &SigLIP{side: c.ImageSize}
	err = readWeights(dir, c.shape, func(r *reader) {
		half := [3]float32{0.5, 0.5, 0.5}
		across := c.ImageSize / c.PatchSize
		// Rounding this layer alone would take the cosine to the published model from 0.998 to 0.98.
		m.patches = r.patchEmbedding("vision_model.embeddings.patch_embedding", c.PatchSize, half, half, Float32)
		m.positions = r.matrix("vision_model.embeddings.position_embedding.weight", across*across, c.Width)
		m.transformer = r.transformer(siglipNames("vision_model", "post_layernorm"), precision)
		m.pool = r.attentionPool("vision_model.head.", precision)
	})
	if err != nil {
		return nil, loadError(dir, err)
	}
	m.id, err = siglip.id(dir)
	return m, err
}

// ID names the weights, whatever the precision.
func (m *SigLIP) ID() string { return m.id }

// InputSize stretches every image to the square that the model was trained on.
func (m *SigLIP) InputSize(_, _ int) image.Point { return image.Pt(m.side, m.side) }

// Embed gives [WordsView].
func (m *SigLIP) Embed(img *image.NRGBA) Embedding {
	p := m.transformer.begin(m.positions)
	defer p.end()
	m.patches.addTo(p, img)
	p.runTo(m.transformer.Depth)
	final := m.transformer.finalNorm.of(p.tokens)
	return Embedding{
		Views:   []Vector{{WordsView, normalised(m.pool.of(final))}},
		Patches: final,
		Grid:    img.Rect.Size().Div(m.patches.side),
	}
}
