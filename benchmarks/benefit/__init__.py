"""The benefit gauge: given a context, does a language model write the hidden line?"""
