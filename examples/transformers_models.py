"""Real models in a pipeline and in `generate`: `python examples/transformers_models.py`.

It needs transformers and PyTorch, and downloads about 600 MB.
"""

from transformers import AutoModelForCausalLM, TextStreamer, pipeline

from tokenry.adapters.transformers import from_pretrained

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
WRITER = "distilbert/distilgpt2"


def main(load=from_pretrained):
    classify = pipeline("text-classification", CLASSIFIER, tokenizer=load(CLASSIFIER))
    reviews = ["A wonderful, generous film.", "Two hours that I will never get back."]
    for review, verdict in zip(reviews, classify(reviews, batch_size=2), strict=True):
        print(f"{verdict['label']} {verdict['score']:.3f}  {review}")

    tokenizer = load(WRITER)
    AutoModelForCausalLM.from_pretrained(WRITER).generate(
        **tokenizer("The café on the corner", return_tensors="pt"),
        streamer=TextStreamer(tokenizer),
        max_new_tokens=16,
        pad_token_id=tokenizer.eos_token_id,
    )


if __name__ == "__main__":
    main()
