"""The method of Widmann (2017): labels spread over a kernel of the rows of W = [[DD, DF], [DF', FF]]."""
