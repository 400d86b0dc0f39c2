package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"labeler/internal/al"
	"labeler/internal/encoder"
	"labeler/internal/encoder/encodertest"
	"labeler/internal/features"
)

func wordsView(c *Catalog) (al.View, bool) {
	views := c.Features().Views()
	at := slices.IndexFunc(views, func(view al.View) bool { return view.Name == encoder.WordsView })
	if at < 0 {
		return al.View{}, false
	}
	return views[at], true
}

func TestTheProjectRemembersWords(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	p.options.WordsModel = encodertest.TinySigLIP(t, 1)
	first, _ := wordsView(p.synced())
	vectors := must(first.Sentences(t.Context(), []string{"a fox", "a deer"}))
	if first.Missing != 0 || len(first.Row(2)) != encodertest.Width || slices.Equal(vectors[0], vectors[1]) {
		t.Fatalf("%+v gave %v", first, vectors)
	}

	p.options.WordsModel = ""
	c := p.open()
	again, ok := wordsView(c)
	if !ok || !slices.Equal(must(again.Sentences(t.Context(), []string{"a deer"}))[0], vectors[1]) || c.words.open.Load().sentences.text != nil {
		t.Error("a restart lost the rows or the sentences")
	}
	p.options.Words = new(false)
	p.open()
	p.options.Words = nil
	if _, ok := wordsView(p.synced()); ok {
		t.Error("words came back on")
	}
}

func TestWordsFollowTheImagesWhileServing(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	p.options.WordsModel = encodertest.TinySigLIP(t, 1)
	p.options.Words = new(false)
	c := p.running()
	if offer := c.Words(); offer.On || offer.DownloadBytes != 0 {
		t.Errorf("%+v", offer)
	}
	check(c.SetWords(t.Context(), true))
	p.await(c, func(Progress) bool { return c.Words().Embedded == 3 })
	p.writePhotos(5)
	c.Rescan()
	p.await(c, func(Progress) bool { return c.Words().Embedded == 5 && !c.Words().Busy })
	if view, _ := wordsView(c); view.Missing != 0 || view.Arriving || view.Row(4) == nil {
		t.Errorf("%+v", view)
	}
}

func TestLabellingGoesOnWhenWordsCannotBeHad(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	p := newProject(t)
	p.writePhotos(3)
	p.options.Words = new(true)
	c := p.running()
	p.await(c, func(Progress) bool { return c.Words().Trouble != "" && c.Features().Len() == 3 })
	if err := p.open().Sync(t.Context(), nil, nil); err == nil {
		t.Error("a command went on without the words that were asked for")
	}
}

func TestAMistypedWordsModelIsNotRemembered(t *testing.T) {
	p := newProject(t)
	p.writePhotos(1)
	c := p.open()
	p.options.WordsModel = filepath.Join(p.root, "typo")
	if _, err := Open(t.Context(), c.db, p.options); err == nil {
		t.Error("it was accepted")
	}
	p.options.WordsModel = ""
	if p.open().ReadsWords() {
		t.Error("it was remembered")
	}
}

func TestShardsCarryWords(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	shards := filepath.Join(p.root, "shards")
	p.options.WordsModel = encodertest.TinySigLIP(t, 1)
	p.options.ShardDir = features.Shard{Index: 0, Count: 1}.Dir(shards)
	check(p.synced().FinishShard())

	check(os.RemoveAll(p.options.CacheDir))
	p.options.ShardDir = ""
	p.options.Features = shards
	c := p.synced()
	if view, ok := wordsView(c); !ok || view.Missing != 0 || c.words.open.Load().tower != nil {
		t.Errorf("the shards' rows were not used: %+v", view)
	}
	p.options.WordsModel = encodertest.TinySigLIP(t, 2)
	if _, err := Open(t.Context(), c.db, p.options); err == nil {
		t.Error("another model's shards were accepted")
	}
}
