package foreground

import "image"

const (
	// probeFrames is how many frames of a folder tell whether its cameras are fixed.
	probeFrames = 16
	// sameScene is the share of chance's novelty under which frames show one scene.
	sameScene = 0.8
	// leastTexture is the share of a frame's cells that must show something, for it to have a say.
	leastTexture = 0.03
)

var probeSize = image.Pt(128, 96)

// areFixed reports whether the typical frame's texture matches that of other frames better in place than shifted by a cell.
// Aligned portraits share their outlines alone, and photos on a plain ground have no texture to share.
func areFixed(frames []grid) bool { return noveltyAgainstChance(frames) < sameScene }

func noveltyAgainstChance(frames []grid) float32 {
	if len(frames) < leastFrames/2 {
		return 1
	}
	all := newReferences(frames)
	var ratios []float32
	for own, frame := range frames {
		shifted := grid{frame.size, frame.cells.RowRange(1, frame.cells.Rows)}
		inPlace := texturedNovelty(all, frame, own)
		if float64(len(inPlace)) >= leastTexture*float64(frame.cells.Rows) {
			ratios = append(ratios, (median(inPlace)+leastUnrest)/(median(texturedNovelty(all, shifted, own))+leastUnrest))
		}
	}
	if len(ratios) < len(frames)/4 {
		return 1
	}
	return median(ratios)
}

func texturedNovelty(all *references, frame grid, own int) (shown []float32) {
	for cell, novelty := range all.novelty(frame, own, 1) {
		if textured(frame.cells.Row(cell)) {
			shown = append(shown, novelty)
		}
	}
	return shown
}
