package landmark

import (
	"context"
	"image"
	"math"
	"math/cmplx"
	"slices"

	"labeler/internal/simd"
	"labeler/internal/stats"
)

const (
	folds = 3
	// mostTrials is how many labelled images are placed again without their labels, for the calibration.
	mostTrials = 45
	// firstHeight stands in for the usual height of a peak until there are two labels.
	firstHeight = 0.35
)

// stage places points on one kind of view. It never changes, and is safe for concurrent use.
type stage struct {
	Head *head
	// Usual is the height of each point's true peak on images that were not learnt from.
	Usual  []float64
	Layout layout
	// A stage that only finds the animal has no templates or calibration.
	Templates   []template
	Reference   pose
	Calibration calibration
}

// sampledImage is one labelled image as a stage sees it. sight is the view of its first sample.
type sampledImage struct {
	samples []*sample
	sight   *sight
}

func samplesOf(sampled []sampledImage) (samples []*sample) {
	for _, s := range sampled {
		samples = append(samples, s.samples...)
	}
	return samples
}

// regression holds what the heads of all the folds are solved from.
type regression struct {
	kernel *kernel
	among  simd.Matrix
	groups []group
	points int
}

func newRegression(sampled []sampledImage, centres, folds int) regression {
	k := newKernel(samplesOf(sampled), centres)
	r := regression{kernel: k, among: k.of(k.Centres), points: len(sampled[0].samples[0].pose.At)}
	for fold := range folds {
		for answered := 1; answered <= r.points; answered++ {
			var samples []*sample
			for i, s := range sampled {
				if i%folds == fold && s.samples[0].answered == answered {
					samples = append(samples, s.samples...)
				}
			}
			if len(samples) > 0 {
				r.groups = append(r.groups, group{fold, answered, k.moments(samples)})
			}
		}
	}
	return r
}

// without returns the head that has learnt all but one fold, or all for -1.
func (r regression) without(fold int) (*head, error) {
	return r.kernel.solve(slices.DeleteFunc(slices.Clone(r.groups), func(g group) bool { return g.fold == fold }), r.among, r.points)
}

// fitFinder returns a stage that places points roughly, however the animal is turned.
func fitFinder(sampled []sampledImage, centres int) (*stage, error) {
	r := newRegression(sampled, centres, 1)
	head, err := r.without(-1)
	var turned []*sample
	for _, s := range sampled {
		l := s.samples[0]
		for _, turn := range []complex128{1, 1.15i, -1, -0.85i} {
			about := func(p complex128) complex128 { return middle(l.grid) + (p-middle(l.grid))*turn }
			turned = append(turned, &sample{pose: l.pose.moved(about), answered: l.answered})
		}
	}
	layout := newLayout(turned, len(sampled))
	for k := range layout.Places {
		// The animal may be anywhere.
		layout.Places[k].X.Variance = math.Inf(1)
		layout.Places[k].Y.Variance = math.Inf(1)
	}
	return &stage{Head: head, Usual: slices.Repeat([]float64{firstHeight}, r.points), Layout: layout}, err
}

// fitPlacer returns a stage that gives the final points. Cross-validation tells how far they can be trusted.
func fitPlacer(ctx context.Context, sampled []sampledImage, centres int) (*stage, error) {
	folds := min(folds, len(sampled))
	r := newRegression(sampled, centres, folds)
	var poses []pose
	for _, s := range sampled {
		poses = append(poses, s.samples[0].pose)
	}
	all, m := stage{Reference: slices.MaxFunc(poses, byPoints)}, newMatcher()
	for i, s := range sampled {
		all.Templates = append(all.Templates, m.newTemplate(s.sight.grey, poses[i], all.Reference))
	}
	s, err := all.placer(r, sampled, -1)
	if err != nil {
		return nil, err
	}
	var tests []heldOut
	for fold := 0; fold < folds && folds > 1; fold++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rest, err := all.placer(r, sampled, fold)
		if err != nil {
			return nil, err
		}
		for i := fold; i < min(len(sampled), mostTrials); i += folds {
			tests = append(tests, heldOut{sampled[i], rest, rest.Head.peaks(sampled[i].sight)})
		}
	}
	s.Usual = usualHeights(tests, r.points)
	var trials []trial
	for _, test := range tests {
		test.stage.Usual = s.Usual
		trials = append(trials, test.trials()...)
	}
	s.Calibration = calibrate(trials, r.points)
	return s, nil
}

// placer returns a stage that has learnt all but one fold. The receiver holds the template of every sampledImage.
func (s *stage) placer(r regression, sampled []sampledImage, without int) (*stage, error) {
	rest := &stage{Reference: s.Reference}
	var kept []sampledImage
	for i, sampledImage := range sampled {
		if i%min(folds, len(sampled)) != without {
			kept = append(kept, sampledImage)
			rest.Templates = append(rest.Templates, s.Templates[i])
		}
	}
	rest.Layout = newLayout(samplesOf(kept), len(kept))
	var err error
	rest.Head, err = r.without(without)
	return rest, err
}

// heldOut is a labelled image with a stage that has not learnt it, and the peaks that this finds.
type heldOut struct {
	sampledImage
	stage *stage
	peaks [][]peak
}

func usualHeights(tests []heldOut, points int) []float64 {
	heights, all := make([][]float64, points), []float64{firstHeight}
	for _, test := range tests {
		truth := test.samples[0].pose
		for k, peaks := range test.peaks {
			if i := slices.IndexFunc(peaks, func(p peak) bool { return cmplx.Abs(p.at-truth.At[k]) < together }); i >= 0 && truth.has(k) {
				heights[k] = append(heights[k], peaks[i].height)
				all = append(all, peaks[i].height)
			}
		}
	}
	usual, overall := make([]float64, points), stats.Median(all)
	for k := range usual {
		// A point with few labels is taken to be like the others.
		usual[k] = stats.Median(append(heights[k], overall, overall))
	}
	return usual
}

func (h heldOut) trials() (trials []trial) {
	truth := h.samples[0]
	near := nearLimit * diagonal(h.sight.size) / h.sight.view.step()
	if low, high := truth.pose.bounds(); high != low {
		near = min(near, nearShare*cmplx.Abs(high-low))
	}
	for k, e := range h.stage.settle(newMatcher(), h.sight.grey, h.stage.weigh(h.peaks))[:truth.answered] {
		if h.stage.Layout.Places[k].Seen > 0 {
			trials = append(trials, trial{k, e, truth.pose.has(k) && cmplx.Abs(e.at-truth.pose.At[k]) < near})
		}
	}
	return trials
}

func (s *stage) weigh(peaks [][]peak) []belief {
	for k := range peaks {
		for i := range peaks[k] {
			peaks[k][i].height /= s.Usual[k]
		}
	}
	return s.Layout.believe(peaks)
}

// look is what a stage made of one view.
type look struct {
	view    view
	size    image.Point
	grey    greyImage
	beliefs []belief
	// pose is in pixels of the image. score is about 1 where the animal looks as it usually does.
	pose  pose
	score float64
}

func (s *stage) look(at *sight) look {
	l := look{view: at.view, size: at.size, grey: at.grey, beliefs: s.weigh(s.Head.peaks(at)), pose: newPose(len(s.Usual))}
	estimates := s.estimates(l.beliefs)
	for k, e := range estimates {
		if s.Layout.Places[k].Seen > 0 {
			l.pose.At[k] = at.view.toImage(e.at)
			l.pose.Weight[k] = e.chance*min(e.height, 1) + 1e-6
		}
	}
	l.score = estimates[0].score
	return l
}

func (s *stage) estimates(beliefs []belief) []estimate {
	estimates := make([]estimate, len(beliefs))
	found, expected := 0.0, 1e-9
	for k, b := range beliefs {
		estimates[k] = b.estimate()
		if place := s.Layout.Places[k]; place.Seen > 0 {
			found += estimates[k].chance * min(estimates[k].height, 1.3)
			expected += place.Seen / (place.Seen + place.Hidden)
		}
	}
	for k := range estimates {
		estimates[k].score = found / expected
	}
	return estimates
}

// settle returns the final estimates, in pixels of the view.
func (s *stage) settle(m *matcher, grey greyImage, beliefs []belief) []estimate {
	estimates, p := s.estimates(beliefs), newPose(len(beliefs))
	for k, e := range estimates {
		if p.At[k] = e.at; !e.hidden {
			p.Weight[k] = 1
		}
	}
	for level := range refineSteps {
		ranked, turn := rankByPose(s.Templates, p), matchPoses(s.Reference, p).turn
		for k := range estimates {
			if p.has(k) {
				p.At[k] = m.refine(grey, k, p.At[k], turn, level, ranked)
				estimates[k].at = p.At[k]
			}
		}
	}
	return estimates
}
