package main

import "labeler/internal/model"

// learnerFlags set the model and the details of EMOC, under whichever strategy.
type learnerFlags struct {
	Learner       string  `group:"Model" placeholder:"NAME" help:"The model under every strategy: auto, rbf, linear or lsr. By default auto has its own, and the others the papers' rbf."`
	Power         float64 `group:"Model" default:"1" help:"The P of EMOC's loss."`
	Reference     string  `group:"Model" default:"random" help:"The images over which EMOC averages: random, centroids or all."`
	ReferenceSize int     `group:"Model" placeholder:"N" help:"The number of random images or centroids."`
}

func (f learnerFlags) learnOptions(strategy string) model.Options {
	return model.Options{Strategy: strategy, Model: f.Learner, Power: f.Power, Reference: f.Reference, ReferenceSize: f.ReferenceSize}
}
