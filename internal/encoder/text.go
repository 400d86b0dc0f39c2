package encoder

import (
	"fmt"

	"labeler/internal/encoder/unigram"
	"labeler/internal/simd"
)

// Text is the text tower of a SigLIP model. It is safe for concurrent use; each call takes one thread.
type Text struct {
	tokenizer   *unigram.Tokenizer
	vocabulary  simd.Matrix
	positions   simd.Matrix
	transformer *transformer
	head        affine
}

// LoadText reads the text tower of the model in dir, which also holds tokenizer.json.
func LoadText(dir string, precision Precision) (*Text, error) {
	config, err := readSigLIPConfig(dir)
	if err != nil {
		return nil, loadError(dir, err)
	}
	c := config.Text
	t := &Text{tokenizer: new(unigram.Tokenizer)}
	if err := readJSON(dir, tokenizerFile, t.tokenizer); err != nil {
		return nil, loadError(dir, err)
	}
	if t.tokenizer.Size() > c.Vocabulary {
		return nil, loadError(dir, fmt.Errorf("%s has more pieces than %s gives", tokenizerFile, configFile))
	}
	err = readWeights(dir, c.shape, func(r *reader) {
		t.vocabulary = r.matrix("text_model.embeddings.token_embedding.weight", c.Vocabulary, c.Width)
		t.positions = r.matrix("text_model.embeddings.position_embedding.weight", c.Length, c.Width)
		t.transformer = r.transformer(siglipNames("text_model", "final_layer_norm"), precision)
		t.head = r.affine("text_model.head", c.Width, c.Width)
	})
	if err != nil {
		return nil, loadError(dir, err)
	}
	return t, nil
}

// Tokens returns a sentence as the tower reads it: cut short if need be, and padded with end marks.
func (t *Text) Tokens(sentence string) []int {
	ids := t.tokenizer.Encode(unigram.Canonical(sentence))
	ids = ids[:min(len(ids), t.positions.Rows-1)]
	for len(ids) < t.positions.Rows {
		ids = append(ids, t.tokenizer.End())
	}
	return ids
}

// Embed returns a vector of length 1. Its dot product with an image's [WordsView] says how well
// the sentence describes that image.
func (t *Text) Embed(sentence string) []float32 {
	p := t.transformer.begin(t.positions)
	defer p.end()
	for i, id := range t.Tokens(sentence) {
		simd.Axpy(1, t.vocabulary.Row(id), p.tokens.Row(i))
	}
	p.runTo(t.transformer.Depth)
	last := t.transformer.finalNorm.of(p.tokens.RowRange(p.tokens.Rows-1, p.tokens.Rows))
	return normalised(t.head.of(last.Data))
}
