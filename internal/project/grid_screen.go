package project

import (
	"math/rand/v2"
	"slices"

	"labeler/internal/al"
	"labeler/internal/fields"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// screenMaker makes one screen for one person.
type screenMaker struct {
	*leaseDesk
	guesses  *gridGuesses
	model    *Model
	person   question.PersonID
	question *question.Question
	among    fields.Filter
}

// leaseScreen returns nil if no screen is worth showing. With a class, only screens that give it will do.
func (m screenMaker) leaseScreen(only question.ClassID) *Screen {
	q := m.question
	m.mu.Lock()
	m.queue.ThinReserve()
	log := m.ledger.Log()
	untaught := needsTeaching(m.ledger, q, m.latestEvents)
	m.mu.Unlock()
	if only == 0 && m.among.PassesAll() && (untaught || discovering(log, q)) {
		return nil
	}
	guesses := m.guesses
	guesses.Lock()
	defer guesses.Unlock()
	free, labelled := m.freeImages(guesses.tiles[q.ID])
	guesses.renew(m.model, q, free, min(maxTiles, max(leastRenewed, renewalWork/(labelled+1))))
	tiles := guesses.ranked(q)
	if only != 0 {
		tiles = slices.DeleteFunc(tiles, func(t tile) bool { return !t.answer.Has(only) })
	}
	group, _ := fullest(tiles, 0)
	least := 0.0
	if only == 0 && m.among.PassesAll() {
		var worthwhile bool
		if group, least, worthwhile = bestScreen(tiles, len(free)); !worthwhile {
			return nil
		}
	}
	// Only guesses of the present model go on the screen. A few spare ones replace those that change.
	shortlist := tilesOf(tiles, group, 0, ScreenSize+ScreenSize/3)
	if len(shortlist) == 0 {
		return nil
	}
	guesses.predict(m.model, q, imagesOf(slices.DeleteFunc(shortlist, func(t tile) bool { return t.turn == guesses.turn })))
	tiles = slices.DeleteFunc(guesses.ranked(q), func(t tile) bool { return t.turn != guesses.turn })
	return m.hold(tilesOf(tiles, group, least, ScreenSize))
}

// freeImages returns images that could go on a screen: all that have a
// guess, and up to maxTiles others from all over the pool. It also counts the labelled images.
func (m screenMaker) freeImages(guessed map[question.ImageID]tile) (ids []question.ImageID, labelled int) {
	m.mu.RLock()
	features := m.features
	m.mu.RUnlock()
	// The filter needs no lock, and may have to try the whole pool.
	passes := func(id question.ImageID) bool {
		if m.among.PassesAll() {
			return true
		}
		image, _ := m.images.Image(id)
		return m.among.Passes(image)
	}
	free := func(row int) bool {
		if !passes(features.Image(row)) {
			return false
		}
		m.mu.RLock()
		defer m.mu.RUnlock()
		if !m.queue.Selectable(row) {
			return false
		}
		consensus := m.ledger.Consensus(features.Image(row))
		return consensus.Lacks(m.question) && m.ledger.Questions().Applies(m.question, consensus.Answers)
	}
	for _, row := range al.Tour(features.Len(), rand.Int()) {
		if len(ids) == maxTiles {
			break
		}
		if id := features.Image(row); free(row) && guessed[id].image == 0 {
			ids = append(ids, id)
		}
	}
	for id := range guessed {
		if row, ok := features.Row(id); ok && free(row) {
			ids = append(ids, id)
		}
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return ids, m.ledger.Counts().Labelled
}

// hold leases those of one group's tiles that are still free, and returns nil if none is.
func (m screenMaker) hold(tiles []tile) *Screen {
	m.mu.Lock()
	defer m.mu.Unlock()
	var rows []int
	for _, t := range tiles {
		if row, ok := m.features.Row(t.image); ok && m.queue.Selectable(row) {
			rows = append(rows, row)
		}
	}
	if rows = m.queue.Hold(rows, m.person, m.now()); len(rows) == 0 {
		return nil
	}
	m.queue.CountScreen()
	screen := &Screen{Subject: Subject{m.question.ID, tiles[0].answer.Class}}
	if tiles[0].group == unnameableGroup {
		screen.Verdict.Unnameable = true
	} else {
		screen.Verdict.Answers = question.Answers{tiles[0].answer}
	}
	for _, row := range slices.Backward(rows) {
		image, _ := m.images.Image(m.features.Image(row))
		screen.Images = append(screen.Images, image)
		screen.Leases = append(screen.Leases, m.sign(Lease{Image: image.ID, kind: queue.Screen}, m.person))
	}
	return screen
}
