"""The terms, their formulas and their Chinese names."""

from treeviz.phrase.document import Grid

GLOSSARY = Grid(
    ["Term", "中文", "Formula", "Meaning"],
    [
        ["Entropy", "熵", "H(D) = −Σ pₖ log₂ pₖ", "The bits it takes, on average, to name a row's class."],
        ["Conditional entropy", "条件熵", "H(D|A) = Σ |Dᵢ|/|D| × H(Dᵢ)", "What is left once feature A is known."],
        ["Information gain", "信息增益", "Gain(D, A) = H(D) − H(D|A)", "What asking A saves. Higher is better."],
        [
            "Split information",
            "固有值",
            "−Σ |Dᵢ|/|D| × log₂ |Dᵢ|/|D|",
            "How finely A cuts the rows, whatever their class.",
        ],
        [
            "Gain ratio",
            "增益率",
            "Gain(D, A) / SplitInfo(D, A)",
            "Gain, marked down for many branches. Higher is better.",
        ],
        ["Gini impurity", "基尼值", "Gini(D) = 1 − Σ pₖ²", "The chance that two random draws differ in class."],
        [
            "Gini index",
            "基尼指数",
            "Gini(D, A) = Σ |Dᵢ|/|D| × Gini(Dᵢ)",
            "The Gini that a split leaves. Lower is better.",
        ],
        ["Misclassification", "分类误差率", "Error(D) = 1 − max pₖ", "How often guessing the majority is wrong."],
        ["Squared error", "平方误差", "SSE(D) = Σ (y − mean)²", "How far numbers lie from their mean."],
    ],
)
SYMBOLS = "D is the rows at a node, pₖ the share of class k among them, and Dᵢ the rows that take branch i."
