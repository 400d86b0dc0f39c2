package hevc

// cosines has the standard's rounding of 64 √2 cos(i π / 64).
var cosines = [33]pair{
	90, 90, 90, 90, 89, 88, 87, 85, 83, 82, 80, 78, 75, 73, 70, 67, 64, 61, 57, 54, 50, 46, 43, 38, 36, 31, 25, 22, 18, 13, 9, 4, 0,
}

func cosine(i int) pair {
	if i %= 128; i > 64 {
		i = 128 - i
	}
	if i > 32 {
		return -cosines[64-i]
	}
	return cosines[i]
}

// oddWeights is for the transforms of 8, 16 and 32 points. For each four of the odd frequencies, it has their weights
// in the first half of the points. Those in the second half are the same, mirrored and negated.
var oddWeights = func() (all [3][4][][4]pair) {
	for stage := range all {
		points := 8 << stage
		for group := range points / 8 {
			weights := make([][4]pair, points/2)
			for i := range weights {
				for j := range 4 {
					weights[i][j] = cosine((8*group + 2*j + 1) * (2*i + 1) * 32 / points)
				}
			}
			all[stage][group] = weights
		}
	}
	return all
}()

// invert sets l to the inverse transform of some points, of whose frequencies none after last is set.
// It starts with 4 points, and each stage doubles them by adding the frequencies in between.
func (l *line) invert(frequencies *line, points, last int, sine bool) {
	step := points / 4
	a, b, c, d := frequencies[0], frequencies[step&31], frequencies[2*step&31], frequencies[3*step&31]
	if sine {
		l[0] = 29*a + 74*b + 84*c + 55*d
		l[1] = 55*a + 74*b - 29*c - 84*d
		l[2] = 74 * (a - c + d)
		l[3] = 84*a - 74*b + 55*c - 29*d
		return
	}
	outer, inner := 83*b+36*d, 36*b-83*d
	l[0] = 64*(a+c) + outer
	l[1] = 64*(a-c) + inner
	l[2] = 64*(a-c) - inner
	l[3] = 64*(a+c) - outer
	for stage := 0; step > 1; stage++ {
		step /= 2
		l.double(frequencies, step, oddWeights[stage][0])
		for group := 1; (8*group+1)*step <= last; group++ {
			l.refine(frequencies, (8*group+1)*step, step, oddWeights[stage][group])
		}
	}
}

// double mirrors the points so far, and adds the first four odd multiples of step.
func (l *line) double(frequencies *line, step int, weights [][4]pair) {
	a, b, c, d := frequencies[step&31], frequencies[3*step&31], frequencies[5*step&31], frequencies[7*step&31]
	end := 2*len(weights) - 1
	for i := range weights {
		w := &weights[i]
		even, odd := l[i&31], a*w[0]+b*w[1]+c*w[2]+d*w[3]
		l[i&31] = even + odd
		l[(end-i)&31] = even - odd
	}
}

// refine adds four more odd multiples of step.
func (l *line) refine(frequencies *line, first, step int, weights [][4]pair) {
	a, b, c, d := frequencies[first&31], frequencies[(first+2*step)&31], frequencies[(first+4*step)&31], frequencies[(first+6*step)&31]
	end := 2*len(weights) - 1
	for i := range weights {
		w := &weights[i]
		odd := a*w[0] + b*w[1] + c*w[2] + d*w[3]
		l[i&31] += odd
		l[(end-i)&31] -= odd
	}
}
