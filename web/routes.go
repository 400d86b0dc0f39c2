package web

// addRoutes has a line for each file that serves something.
func (s *Server) addRoutes() {
	s.staticRoutes()
	s.signInRoutes()
}
