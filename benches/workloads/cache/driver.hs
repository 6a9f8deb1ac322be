{-# LANGUAGE BangPatterns #-}

import Control.Monad (foldM, replicateM)
import Data.Int (Int32)
import PageCache
import Workload

meanSize :: Int32
meanSize = 1024

data Request = Request !Int32 !Int32

plan :: Int32 -> IO [Request]
plan elements =
    replicateM (5 * fromIntegral elements) $
        Request <$> skewed (4 * elements) <*> ((meanSize `quot` 2 +) <$> roll meanSize)

replay :: Int32 -> [Request] -> IO ()
replay elements steps = do
    blanks <- replicateM (fromIntegral (elements + elements `quot` 4)) (newHandle (PageVal 0 0 0))
    cache <- create
    let load value@(PageVal _ size _) spare = do
            total <- bytes cache
            case spare of
                page : others | total + size <= elements * meanSize ->
                    others <$ (writeHandle page value >> admit cache page)
                _ -> do
                    oldest <- victim cache
                    evict cache oldest
                    releaseHandle oldest
                    load value (oldest : spare)
        serve (spare, before) (Request page size) = do
            let !url = fromIntegral (scramble (fromIntegral page))
                !now = before + fromIntegral (1 + size `rem` 16)
            hit <- find cache url
            if hit == Null then do
                others <- load (PageVal url size now) spare
                pure (others, now)
            else do
                touch cache hit now
                PageVal _ found _ <- readHandle hit
                answer found
                pure (spare, now)
    (spare, _) <- foldM serve (blanks, 0) steps
    weigh (cache, spare)

main :: IO ()
main = race plan replay
