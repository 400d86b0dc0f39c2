package landmark

import "slices"

// valid says that a predictor read from a file has parts whose sizes agree.
func (p *predictor) valid() bool {
	if p.Placer == nil {
		return false
	}
	points := len(p.Placer.Usual)
	if !p.Placer.valid(points) || !p.Placer.Reference.valid(points) || len(p.Placer.Calibration) != len(priorWeights)+points {
		return false
	}
	f := p.Framing
	return f == nil || p.Finder.valid(points) && f.Shape.valid(points) && f.Least > 0 && f.Step >= f.Least && f.Most >= f.Step &&
		min(f.Grid.X, f.Grid.Y) > 0 && max(f.Grid.X, f.Grid.Y) <= wholeCells/8 &&
		p.Finder.Head.Kernel.Centres.Width == p.Placer.Head.Kernel.Centres.Width
}

func (s *stage) valid(points int) bool {
	if s == nil || s.Head == nil || s.Head.Kernel == nil || points == 0 || len(s.Usual) != points {
		return false
	}
	centres := s.Head.Kernel.Centres
	if centres.Width < 1 || centres.count() < 1 || len(centres.Values)%centres.Width != 0 {
		return false
	}
	return len(s.Head.Weights) == points*subcells*centres.count() && s.Layout.valid(points) &&
		!slices.ContainsFunc(s.Templates, func(t template) bool { return !t.valid(points) })
}

func (l layout) valid(points int) bool {
	known := func(from, to int) bool { return min(from, to) >= 0 && max(from, to) < points }
	return len(l.Places) == points &&
		!slices.ContainsFunc(l.Links, func(l link) bool { return !known(l.From, l.To) || len(l.Quantities) != len(l.Spreads) }) &&
		!slices.ContainsFunc(l.Apart, func(pair [2]int) bool { return !known(pair[0], pair[1]) })
}

func (p pose) valid(points int) bool { return len(p.At) == points && len(p.Weight) == points }

func (t template) valid(points int) bool {
	if !t.Pose.valid(points) || len(t.Patches) != points {
		return false
	}
	for k, patches := range t.Patches {
		if t.Pose.has(k) && (patches.Width != patchValues || patches.count() != len(refineSteps)*len(wobbles)) {
			return false
		}
	}
	return true
}
