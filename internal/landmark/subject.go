package landmark

import (
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"slices"

	"labeler/internal/encoder"
	"labeler/internal/question"
)

const (
	// framingExamples is how many labels decide the framing. Each change of it takes new crops of them all.
	framingExamples = 24
	// turnedExamples is how many labels the finder also sees turned and mirrored.
	turnedExamples = 8
	// With few labels each is cropped up to mostCrops times, for about wantedCrops in all.
	wantedCrops, mostCrops = 64, 8
	// A crop is laid wrongly, for practice, by up to so many radians, this logarithm of scale and this many pixels.
	slipAngle, slipScale, slipPixels = 0.35, 0.15, 14
	// firstCropSeed lies beyond the seeds of the whole views.
	firstCropSeed = 100
	// How many cells the heads compare with.
	finderCentres, cropCentres, wholeCentres = 768, 1024, 1536
)

// subject is what has been learnt for one question.
type subject struct {
	question question.QuestionID
	points   int
	frames   *Frames

	examples []*example
	framing  *framing
	// predictor is nil after a change.
	predictor *predictor
}

// example is a labelled image, with the views of it that have been taken so far.
type example struct {
	id     question.ImageID
	answer question.Answer
	// whole and crops have no samples until the image has been read.
	whole, crops sampledImage
}

func (s *subject) fit(ctx context.Context, examples []*example) (*predictor, error) {
	for i, e := range examples {
		if known := slices.IndexFunc(s.examples, func(old *example) bool { return old.id == e.id && old.answer.Equal(e.answer) }); known >= 0 {
			examples[i] = s.examples[known]
		}
	}
	err := s.frames.each(ctx, len(examples), func(_ *encoder.Model, i int) error { return s.read(ctx, examples[i]) })
	if err != nil {
		return nil, err
	}
	examples = slices.DeleteFunc(examples, func(e *example) bool { return e.whole.sight == nil })
	if s.predictor != nil && slices.Equal(examples, s.examples) {
		return s.predictor, nil
	}
	s.examples = examples
	s.predictor = nil
	if len(examples) == 0 {
		return nil, nil
	}
	s.chooseFraming()
	p := &predictor{Question: s.question, Framing: s.framing}
	if err := s.fitStages(ctx, p); err != nil {
		return nil, err
	}
	s.predictor = p
	return p, nil
}

func (s *subject) sample(e *example, of *sight, random *rand.Rand) *sample {
	return newSample(of, poseOf(e.answer, s.points), min(len(e.answer.Points), s.points), random)
}

// seeded makes each view of an image the same whenever it is taken.
func seeded(e *example, view int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(e.id), uint64(view)))
}

func (s *subject) read(ctx context.Context, e *example) error {
	if e.whole.sight != nil {
		return nil
	}
	whole, err := s.frames.whole(ctx, e.id)
	if err == nil {
		e.whole = sampledImage{[]*sample{s.sample(e, whole, seeded(e, 0))}, whole}
	}
	return err
}

func (s *subject) chooseFraming() {
	// Labels that answer the most points come first, so that an added point is framed too.
	fullest := slices.Clone(s.examples)
	slices.SortStableFunc(fullest, func(a, b *example) int { return len(b.answer.Points) - len(a.answer.Points) })
	var outlines []outline
	for _, e := range fullest[:min(len(fullest), framingExamples)] {
		outlines = append(outlines, outline{poseOf(e.answer, s.points), e.whole.sight.size})
	}
	if framing := frameFor(outlines); !reflect.DeepEqual(framing, s.framing) {
		s.framing = framing
		for _, e := range s.examples {
			e.crops = sampledImage{}
		}
	}
}

func (s *subject) fitStages(ctx context.Context, p *predictor) (err error) {
	var wholes, crops []sampledImage
	if s.framing == nil {
		for _, e := range s.examples {
			wholes = append(wholes, sampledImage{e.whole.samples[:1], e.whole.sight})
		}
		p.Placer, err = fitPlacer(ctx, wholes, wholeCentres)
		return err
	}
	cropsEach := max(1, min(wantedCrops/len(s.examples), mostCrops))
	wholesOf := func(i int) int {
		if i < turnedExamples {
			return 3
		}
		return 1
	}
	err = s.frames.each(ctx, len(s.examples), func(enc *encoder.Model, i int) error {
		return s.takeViews(ctx, enc, s.examples[i], wholesOf(i), cropsEach)
	})
	if err != nil {
		return err
	}
	for i, e := range s.examples {
		wholes = append(wholes, sampledImage{e.whole.samples[:min(wholesOf(i), len(e.whole.samples))], e.whole.sight})
		if e.crops.sight != nil {
			crops = append(crops, sampledImage{e.crops.samples[:min(cropsEach, len(e.crops.samples))], e.crops.sight})
		}
	}
	if len(crops) == 0 {
		return errUnreadable
	}
	if p.Finder, err = fitFinder(wholes, finderCentres); err != nil {
		return err
	}
	p.Placer, err = fitPlacer(ctx, crops, cropCentres)
	return err
}

// takeViews adds the views that an example lacks.
func (s *subject) takeViews(ctx context.Context, enc *encoder.Model, e *example, wholes, crops int) error {
	if len(e.whole.samples) >= wholes && len(e.crops.samples) >= crops {
		return nil
	}
	picture, err := s.frames.picture(ctx, e.id)
	if err != nil {
		return err
	}
	whole, truth := e.whole.sight, poseOf(e.answer, s.points)
	if len(e.whole.samples) < wholes {
		small, err := sceneOf(ctx, picture, 1.2*diagonal(whole.grey.Size))
		if err != nil {
			return unreadable(err)
		}
		for i := len(e.whole.samples); i < wholes; i++ {
			random := seeded(e, i)
			turned := turnWhole(whole, truth, i, random)
			e.whole.samples = append(e.whole.samples, s.sample(e, small.see(enc, turned, whole.grid), random))
		}
	}
	scene, err := sceneOf(ctx, picture, s.framing.detail())
	if err != nil {
		return unreadable(err)
	}
	for i := len(e.crops.samples); i < crops; i++ {
		random := seeded(e, firstCropSeed+i)
		crop := scene.see(enc, s.slip(s.framing.over(truth, whole.size, false), i, random), s.framing.Grid)
		if e.crops.samples = append(e.crops.samples, s.sample(e, crop, random)); i == 0 {
			e.crops.sight = crop
		}
	}
	return nil
}

// turnWhole returns the whole view turned about the animal, or, every other time, mirrored.
func turnWhole(whole *sight, truth pose, i int, random *rand.Rand) view {
	low, high := truth.bounds()
	animal := whole.view.fromImage((low + high) / 2)
	v := whole.view.shifted(scaled(animal-middle(whole.grid), 0.5+0.5*random.Float64()))
	animal = v.fromImage((low + high) / 2)
	zoom := math.Exp(0.25 * either(random))
	if i%2 == 0 {
		return v.flipped(animal).turned(animal, cmplx.Rect(zoom, slipAngle*either(random)))
	}
	return v.turned(animal, cmplx.Rect(zoom, math.Pi*(1+0.7*either(random))))
}

// slip lays a crop as wrongly as it may be in use. The first is only a little out, as it is once a search has settled.
func (s *subject) slip(v view, i int, random *rand.Rand) view {
	amount := 1.0
	if i == 0 {
		amount = 0.4
	}
	turn := cmplx.Exp(scaled(complex(slipScale*either(random), slipAngle*either(random)), amount))
	shift := scaled(complex(either(random), either(random)), slipPixels*amount)
	return v.shifted(shift).turned(middle(s.framing.Grid), turn)
}

// either is uniform from −1 to 1.
func either(random *rand.Rand) float64 { return 2*random.Float64() - 1 }
