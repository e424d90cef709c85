"""This module holds the samples' labels in Chinese. The loan table and the watermelons have their books' own."""

from collections.abc import Mapping

import pandas as pd

from treeviz.messages import CHINESE

Words = Mapping[str, str]  # from the labels of one language to those of the other


def into(language: str, chinese: Words) -> Words:
    """Return the mapping that translates labels into a language, given the mapping from English to Chinese."""
    return chinese if language == CHINESE else {word: english for english, word in chinese.items()}


def relabelled(frame: pd.DataFrame, words: Words) -> pd.DataFrame:
    return frame.replace(dict(words)).rename(columns=words)


_NO_YES = {"no": "否", "yes": "是"}
LOAN = {
    **{"Age": "年龄", "young": "青年", "middle-aged": "中年", "old": "老年"},
    **{"Has a job": "有工作", "Owns a house": "有自己的房子", "Approved": "类别", **_NO_YES},
    **{"Credit rating": "信贷情况", "fair": "一般", "good": "好", "excellent": "非常好"},
}
MELONS = {
    **{"Colour": "色泽", "green": "青绿", "dark": "乌黑", "pale": "浅白"},
    **{"Stem": "根蒂", "curled": "蜷缩", "bent": "稍蜷", "straight": "硬挺"},
    **{"Sound": "敲声", "muffled": "浊响", "dull": "沉闷", "crisp": "清脆"},
    **{"Texture": "纹理", "clear": "清晰", "faint": "稍糊", "blurred": "模糊"},
    **{"Navel": "脐部", "hollow": "凹陷", "shallow": "稍凹", "flat": "平坦"},
    **{"Touch": "触感", "hard": "硬滑", "soft": "软粘"},
    **{"Density": "密度", "Sugar": "含糖率", "Good melon": "好瓜", **_NO_YES},
}
TENNIS = {
    **{"Day": "编号", "Play": "打网球", "No": "否", "Yes": "是"},
    **{"Outlook": "天气", "Sunny": "晴", "Overcast": "阴", "Rain": "雨"},
    **{"Temperature": "气温", "Hot": "炎热", "Mild": "温和", "Cool": "凉爽"},
    **{"Humidity": "湿度", "High": "高", "Normal": "正常", "Wind": "风力", "Weak": "弱", "Strong": "强"},
}
RESTAURANT = {
    **{"Alternate": "有其他选择", "Bar": "有酒吧", "Fri/Sat": "周五或周六", "Hungry": "饥饿", **_NO_YES},
    **{"Patrons": "顾客", "none": "没有人", "some": "有一些", "full": "客满", "Price": "价格"},
    **{"Raining": "下雨", "Reservation": "已预订"},
    **{"Type": "菜系", "French": "法国菜", "Thai": "泰国菜", "burger": "汉堡", "Italian": "意大利菜"},
    **{"Minutes to wait": "预计等待分钟数", "over 60": "60 以上", "Will wait": "愿意等待"},
}
EMPLOYEES = {
    **{"department": "部门", "sales": "销售", "systems": "系统", "marketing": "市场", "secretary": "秘书"},
    **{"age": "年龄", "salary": "薪资", "count": "人数", "status": "级别", "senior": "高级", "junior": "初级"},
}
IRIS = {
    **{"sepal length": "花萼长度", "sepal width": "花萼宽度", "petal length": "花瓣长度", "petal width": "花瓣宽度"},
    **{"species": "品种", "setosa": "山鸢尾", "versicolor": "变色鸢尾", "virginica": "维吉尼亚鸢尾"},
}
PENGUINS = {
    **{"island": "岛屿", "Biscoe": "比斯科岛", "Dream": "梦幻岛", "Torgersen": "托格森岛"},
    **{"bill_length_mm": "喙长（毫米）", "bill_depth_mm": "喙厚（毫米）", "flipper_length_mm": "鳍长（毫米）"},
    **{"body_mass_g": "体重（克）", "sex": "性别", "female": "雌", "male": "雄", "year": "年份"},
    **{"species": "种类", "Adelie": "阿德利企鹅", "Chinstrap": "帽带企鹅", "Gentoo": "巴布亚企鹅"},
}
WINE = {
    **{"alcohol": "酒精", "malic_acid": "苹果酸", "ash": "灰分", "alcalinity_of_ash": "灰分碱度", "magnesium": "镁"},
    **{"total_phenols": "总酚", "flavanoids": "类黄酮", "nonflavanoid_phenols": "非黄酮类酚", "proline": "脯氨酸"},
    **{"proanthocyanins": "原花青素", "color_intensity": "色度", "hue": "色调"},
    **{"od280/od315_of_diluted_wines": "吸光度比值"},
    **{"cultivar": "品种", "class_0": "品种甲", "class_1": "品种乙", "class_2": "品种丙"},
}
DIABETES = {
    **{"age": "年龄", "sex": "性别", "bmi": "体质指数", "bp": "平均血压", "progression": "病情进展"},
    **{"s1": "总胆固醇", "s2": "低密度脂蛋白", "s3": "高密度脂蛋白", "s4": "胆固醇比值", "s5": "甘油三酯对数"},
    **{"s6": "血糖"},
}
XOR = {"signs": "符号", "same": "同号", "different": "异号"}
MOONS = {"moon": "月牙", "lower": "下", "upper": "上"}
MACHINES = {"heat": "温度", "vibration": "振动", "state": "状态", "faulty": "故障", "sound": "正常"}
PRACTICE = {
    **{"Sky": "天气", "clear": "晴", "cloudy": "多云", "wet": "雨", "Weekend": "周末", **_NO_YES},
    **{"Company": "同伴", "alone": "独自", "friends": "朋友", "Distance": "路程", "Cycles": "骑车"},
    **{"Light": "光照", "shade": "背阴", "half": "半阴", "sun": "向阳", "Soil": "土壤", "sand": "沙土", "clay": "黏土"},
    **{"Fed": "施肥", "Waterings": "浇水次数", "Blooms": "开花"},
    **{"Genre": "题材", "crime": "悬疑", "comedy": "喜剧", "history": "历史", "Series": "成套"},
    **{"Cover": "装帧", "soft": "平装", "hard": "精装", "Price": "价格", "Bought": "购买"},
}
