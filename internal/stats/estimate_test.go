package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func holds(b Band, truth float64) float64 {
	if b.Low <= truth && truth <= b.High {
		return 1
	}
	return 0
}

func TestCalibrationMendsAnOverconfidentModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	truth := Calibration{Shift: -2, Tilt: -0.3}
	var trials []Trial[int]
	for range 2000 {
		confidence := 1 / (1 + math.Exp(-2-2*random.NormFloat64()))
		trials = append(trials, Trial[int]{Guess[int]{Confidence: confidence}, random.Float64() < truth.Confidence(confidence)})
	}
	fitted := CalibrateConfidence(trials)
	for _, stated := range []float64{0.5, 0.9, 0.99} {
		if got, want := fitted.Confidence(stated), truth.Confidence(stated); math.Abs(got-want) > 0.04 {
			t.Errorf("%v becomes %.3f, want %.3f", stated, got, want)
		}
	}
	if CalibrateConfidence[int](nil) != (Calibration{}) {
		t.Error("no audits changed the confidence")
	}
}

func TestCalibrationWidensSpreadsThatAreTooNarrow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	misses := make([]float64, 1000)
	for i := range misses {
		misses[i] = 3 * math.Abs(random.NormFloat64())
	}
	if sd := CalibrateSpread(misses).SD(1); math.Abs(sd-3) > 0.25 {
		t.Errorf("got %v", sd)
	}
}

func TestABandWeighsItsBatches(t *testing.T) {
	var samples []Sample
	for i := range 240 {
		if i < 200 {
			samples = append(samples, Sample{Misses: Misses{0}, Weight: 1000.0 / 200})
		} else {
			samples = append(samples, Sample{Misses: Misses{1}, Weight: 1000.0 / 40})
		}
	}
	if band := ErrorRate.SampleBand(samples); math.Abs(band.Value-0.5) > 1e-9 {
		t.Errorf("got %+v", band)
	}
	if band := RMSE.SampleBand(samples); math.Abs(band.Value-math.Sqrt(0.5)) > 1e-9 {
		t.Errorf("got %+v", band)
	}
}

func TestBandsHoldWhenTheFramesOfAnEventErrTogether(t *testing.T) {
	const runs, events, frames = 400, 40, 5
	random := rand.New(rand.NewPCG(3, 4))
	for metric, truth := range map[Metric]float64{ErrorRate: 0.25, RMSE: 1, MedianDistance: math.Ln2} {
		var held float64
		for range runs {
			var samples []Sample
			for event := range events {
				miss := map[Metric]float64{
					ErrorRate: math.Floor(random.Float64() + truth), RMSE: math.Abs(random.NormFloat64()), MedianDistance: random.ExpFloat64(),
				}[metric]
				for range frames {
					samples = append(samples, Sample{Misses: Misses{miss}, Weight: 1, Event: event + 1})
				}
			}
			held += holds(metric.SampleBand(samples), truth) / runs
		}
		if held < 0.92 {
			t.Errorf("%s: held in %.3f of runs", metric, held)
		}
	}
}

func TestACountOfMistakesHoldsWhateverTheModelExpected(t *testing.T) {
	const runs, images, audits = 500, 2000, 150
	random := rand.New(rand.NewPCG(5, 6))
	for _, rate := range []float64{0.002, 0.01, 0.05, 0.5} {
		var held float64
		for range runs {
			m := Mistakes{Images: images, Expected: 0.02 * images, Plausibility: 1}
			for range audits {
				m.Own.Add(10, 0.02, random.Float64() < rate)
			}
			var made float64
			for range images {
				made += math.Floor(random.Float64() + rate)
			}
			band := m.Count()
			band.Low = math.Round(band.Low)
			held += holds(band, made) / runs
		}
		if held < 0.92 {
			t.Errorf("at a rate of %v: held in %.3f of runs", rate, held)
		}
	}
}

func TestAnOffsetHoldsWithALongTail(t *testing.T) {
	const runs = 1000
	random := rand.New(rand.NewPCG(7, 8))
	for _, audits := range []int{2, 8, 100} {
		var held float64
		for range runs {
			residuals := make([]Residual, audits)
			for i := range residuals {
				residuals[i] = Residual{Value: random.ExpFloat64(), Weight: 1 + random.Float64()}
			}
			held += holds(Offset(residuals, 2, math.Inf(1)), 1) / runs
		}
		if held < 0.93 {
			t.Errorf("with %d audits: held in %.3f of runs", audits, held)
		}
	}
}
