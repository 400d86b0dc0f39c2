package foreground

import "slices"

// use returns a scene's background if it is in memory, and notes that it is wanted.
func (c *Cameras) use(s *scene) *background {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.Index(c.learnt, s); at >= 0 {
		c.learnt = append(slices.Delete(c.learnt, at, at+1), s)
	}
	return s.background
}

// keep makes room for a background by forgetting those that were used longest ago.
func (c *Cameras) keep(s *scene, b *background, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.learnt) > 0 && c.bytes+bytes > maxBytes {
		oldest := c.learnt[0]
		oldest.background = nil
		c.bytes -= oldest.bytes
		c.learnt = c.learnt[1:]
	}
	s.background = b
	s.bytes = bytes
	c.bytes += bytes
	c.learnt = append(c.learnt, s)
}
