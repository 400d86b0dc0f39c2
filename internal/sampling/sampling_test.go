package sampling

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"labeler/internal/question"
)

func allLabelled(first, last question.ImageID) int { return int(last + 1 - first) }

func arrive(b Batches, images int, labelled func(first, last question.ImageID) int) Batches {
	return b.Extend(Folder{Last: b.Seen + question.ImageID(images)}, labelled, time.Time{})
}

func TestANewSeasonIsABatchHoweverSlowlyItIsRead(t *testing.T) {
	var b Batches
	for _, season := range []int{1000, 953} {
		for unread := season - 1; unread >= 0; unread-- {
			b = b.Extend(Folder{Last: b.Seen + 1, Unread: unread, Busy: unread > 0}, allLabelled, time.Time{})
		}
	}
	if b.Len() != 2 || b.Size(0) != 1000 || b.Size(1) != 953 || b.Of(1000) != 0 || b.Of(1001) != 1 {
		t.Errorf("got %+v", b)
	}
}

func TestImagesThatTrickleInGather(t *testing.T) {
	b := arrive(Batches{}, 1000, allLabelled)
	for range 300 {
		b = arrive(b, 1, allLabelled)
	}
	if b.Len() != 3 || b.Size(1) != trickleBatch {
		t.Errorf("got %+v", b)
	}
	if b = arrive(b, 900, allLabelled); b.Len() != 4 {
		t.Errorf("a delivery joined a trickle: %+v", b)
	}
}

func TestImagesJoinABatchThatNobodyHasWorkedOn(t *testing.T) {
	none := func(_, _ question.ImageID) int { return 0 }
	if b := arrive(arrive(Batches{}, 1000, none), 1000, none); b.Len() != 1 {
		t.Errorf("got %+v", b)
	}
}

func TestBatchesAreInferredFromWhatWasHandedOut(t *testing.T) {
	pathOf := func(id question.ImageID) string { return fmt.Sprintf("season%d/%d.jpg", (id-1)/1000, id) }
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		among := func(ids []question.ImageID, images, n int) []question.ImageID {
			for range n {
				ids = append(ids, question.ImageID(1+random.IntN(images)))
			}
			return ids
		}
		if b := Infer(among(nil, 2000, 300), 2000, pathOf); b.Len() != 1 {
			t.Errorf("one folder: %+v", b)
		}
		for _, later := range []int{0, 80} {
			if b := Infer(among(among(nil, 1000, 100), 1953, later), 1953, pathOf); b.Len() != 2 || b.At(1).First != 1001 {
				t.Errorf("two seasons, with %d labels since: %+v", later, b)
			}
		}
	}
}

func TestWeightsEstimateATotalWithoutBiasAfterARound(t *testing.T) {
	const images, runs = 1000, 300
	// The first tenth is favoured, and is all that there is to count.
	favoured := func(id question.ImageID) bool { return id <= images/10 }
	var found, all float64
	for seed := range uint64(runs) {
		random := rand.New(rand.NewPCG(seed, 1))
		var audits []Audit
		var candidates []Pick
		for id := question.ImageID(1); id <= images; id++ {
			pick := Pick{Image: id, Draw: random.Float64(), Priority: 1}
			if favoured(id) {
				pick.Priority = 8
			}
			candidates = append(candidates, pick)
			if pick.Draw < 0.05 {
				audits = append(audits, Audit{Image: id, Draw: pick.Draw})
			}
		}
		ordinary := len(audits)
		before := NewDesign(Batches{}, nil, audits)
		round := before.NewRound(candidates, 60)
		for _, pick := range round.Picks {
			if before.Weight(pick.Image) == 0 && len(audits) < ordinary+40 {
				audits = append(audits, Audit{Image: pick.Image, Draw: pick.Draw})
			}
		}
		design := NewDesign(Batches{}, []Round{round}, audits)
		for i, audit := range audits {
			if design.Uniform(audit.Image) != (i < ordinary) {
				t.Fatalf("audit %d of %d ordinary ones is misjudged", i, ordinary)
			}
			all += design.Weight(audit.Image) / runs
			if favoured(audit.Image) {
				found += design.Weight(audit.Image) / runs
			}
		}
	}
	if math.Abs(found-images/10) > 5 || math.Abs(all-images) > 50 {
		t.Errorf("the weights add up to %.0f favoured images of %.0f", found, all)
	}
}
